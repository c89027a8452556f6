package secret

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"switchboard/backend/fault"
)

const (
	// partSize is below what Windows and macOS keep in one entry. A longer secret takes several, each of which begins with more or last.
	partSize   = 2000
	more, last = "+", "."
	// unlockLimit is how long a locked keyring may wait for its password.
	unlockLimit = 2 * time.Minute
)

// Keyring is the secrets of one thing, in the system's keyring under this name.
type Keyring string

// Get returns a secret, or nothing if the keyring does not have it.
func (k Keyring) Get(ctx context.Context, name string) (string, error) {
	return ask(ctx, func() (string, error) {
		var whole strings.Builder
		for i := 0; ; i++ {
			part, err := keyring.Get(string(k), partName(name, i))
			if err != nil || part == "" {
				return "", err
			}
			if whole.WriteString(part[1:]); !strings.HasPrefix(part, more) {
				return whole.String(), nil
			}
		}
	})
}

// Set stores a secret.
func (k Keyring) Set(ctx context.Context, name, value string) error {
	_, err := ask(ctx, func() (string, error) {
		i := 0
		for ; len(value) > partSize; i, value = i+1, value[partSize:] {
			if err := keyring.Set(string(k), partName(name, i), more+value[:partSize]); err != nil {
				return "", err
			}
		}
		if err := keyring.Set(string(k), partName(name, i), last+value); err != nil {
			return "", err
		}
		return "", k.deleteFrom(name, i+1)
	})
	return err
}

// Delete forgets a secret, if it is there.
func (k Keyring) Delete(ctx context.Context, name string) error {
	_, err := ask(ctx, func() (string, error) { return "", k.deleteFrom(name, 0) })
	return err
}

func (k Keyring) deleteFrom(name string, part int) (err error) {
	for ; err == nil; part++ {
		err = keyring.Delete(string(k), partName(name, part))
	}
	return err
}

func partName(name string, part int) string {
	if part == 0 {
		return name
	}
	return name + " part " + strconv.Itoa(part+1)
}

// ask stops waiting for a call, which cannot be cancelled.
func ask(ctx context.Context, call func() (string, error)) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, unlockLimit)
	defer cancel()
	var value string
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil || errors.Is(err, keyring.ErrNotFound) {
			return value, nil
		}
		return "", fault.New(fault.NeedsUser, "The system's keyring cannot be used: %v. Start or unlock one, such as GNOME Keyring or KWallet, "+
			"or keep the secret in an environment variable and write ${ITS_NAME} in its place.", err)
	case <-ctx.Done():
		return "", fault.New(fault.NeedsUser, "The system's keyring did not answer. Unlock it, then try again.")
	}
}
