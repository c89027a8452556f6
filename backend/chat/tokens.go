package chat

import (
	"cmp"
	"context"
	"os"
	"strings"
	"sync"

	"switchboard/backend/fault"
	"switchboard/backend/secret"
)

// Tokens are the two secrets of a Slack app. They are never stored with a Setup.
type Tokens struct{ Bot, App string }

// slot is one of the two tokens, and where a Setup keeps it.
type slot struct {
	field, noun, prefix, where string
	variable, value            *string
}

func (s *Setup) slots(t *Tokens) []slot {
	return []slot{
		{"botToken", "bot token", "xoxb-", "OAuth & Permissions", &s.BotVariable, &t.Bot},
		{"appToken", "app token", "xapp-", "Basic Information › App-Level Tokens", &s.AppVariable, &t.App},
	}
}

func (s Setup) keyring() secret.Keyring { return secret.Keyring("Switchboard Slack " + s.ID) }

// withheld has the values of the variables that were taken out of this process's environment, by name.
var withheld sync.Map

// Withhold takes the tokens' variables out of this process's environment, so that nothing it starts inherits them.
func (s Setup) Withhold() {
	for _, name := range []string{s.BotVariable, s.AppVariable} {
		if value := os.Getenv(name); value != "" {
			withheld.Store(name, value)
			_ = os.Unsetenv(name) // it fails only for a name that could not have been read
		}
	}
}

func (s slot) fromEnvironment() error {
	kept, _ := withheld.Load(*s.variable)
	earlier, _ := kept.(string)
	if *s.value = strings.TrimSpace(cmp.Or(os.Getenv(*s.variable), earlier)); *s.value == "" {
		return fault.Field(s.field, "The %s is in the environment variable %s, which is not set. Set it where Switchboard starts, and start Switchboard again.", s.noun, *s.variable)
	}
	return s.check()
}

func (s slot) check() error {
	if !strings.HasPrefix(*s.value, s.prefix) || len(*s.value) > 500 || strings.ContainsFunc(*s.value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fault.Field(s.field, "That is not a Slack %s, which begins with %s. Copy it from the app's page, under %s.", s.noun, s.prefix, s.where)
	}
	return nil
}

// Take reads what the user typed, which for each token is itself or ${NAME}, and notes the names.
func (s *Setup) Take(typed Tokens) (Tokens, error) {
	for _, each := range s.slots(&typed) {
		*each.value, *each.variable = strings.TrimSpace(*each.value), ""
		read := each.check
		if name, ok := strings.CutPrefix(*each.value, "${"); ok {
			name, ok = strings.CutSuffix(name, "}")
			if !ok || name == "" || len(name) > 100 || strings.Trim(strings.ToUpper(name), "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
				return Tokens{}, fault.Field(each.field, "That is not the name of an environment variable. Use letters, digits and _, as in ${SLACK_TOKEN}.")
			}
			*each.variable, read = name, each.fromEnvironment
		}
		if err := read(); err != nil {
			return Tokens{}, err
		}
	}
	return typed, nil
}

// Keep puts in the keyring the tokens that have no variable.
func (s Setup) Keep(ctx context.Context, t Tokens) error {
	for _, each := range s.slots(&t) {
		if *each.variable != "" {
			continue
		}
		if err := s.keyring().Set(ctx, each.noun, *each.value); err != nil {
			return err
		}
	}
	return nil
}

// Tokens fetches the tokens.
func (s Setup) Tokens(ctx context.Context) (t Tokens, err error) {
	for _, each := range s.slots(&t) {
		if *each.variable != "" {
			err = each.fromEnvironment()
		} else if *each.value, err = s.keyring().Get(ctx, each.noun); err == nil && *each.value == "" {
			err = fault.New(fault.NeedsUser, "The keyring does not have Slack's %s. Enter the tokens again, in Settings or with `switchboard slack connect`.", each.noun)
		}
		if err != nil {
			return Tokens{}, err
		}
	}
	return t, nil
}

// Forget takes the tokens out of the keyring.
func (s Setup) Forget(ctx context.Context) error {
	for _, each := range s.slots(new(Tokens)) {
		if s.ID == "" || *each.variable != "" {
			continue
		}
		if err := s.keyring().Delete(ctx, each.noun); err != nil {
			return err
		}
	}
	return nil
}
