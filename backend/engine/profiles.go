package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/hold"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// Profiles lists the profiles.
func (e *Engine) Profiles(context.Context, None) ([]session.Profile, error) {
	return e.store.Profiles()
}

// AddProfile names a Claude configuration folder.
func (e *Engine) AddProfile(_ context.Context, p session.Profile) (session.Profile, error) {
	var err error
	if p.Name, err = cleanName("name", "profile", p.Name); err != nil {
		return p, err
	}
	if p.Dir, err = absolute("dir", p.Dir); err != nil {
		return p, err
	}
	if info, err := os.Stat(p.Dir); err != nil || !info.IsDir() {
		return p, fault.Field("dir", "%s is not a folder. Run `claude` once with CLAUDE_CONFIG_DIR set to it, and sign in.", p.Dir)
	}
	return p, e.store.Write(func(tx *store.Tx) error {
		if _, err := tx.Profile(p.Name); err == nil {
			return fault.Field("name", "There is already a profile %q. Pick another name.", p.Name)
		}
		return tx.SaveProfile(p)
	})
}

// RemoveProfile forgets a profile, unless something would then start without its login.
func (e *Engine) RemoveProfile(_ context.Context, in ProfileName) (session.Profile, error) {
	return write(e, func(tx *store.Tx) (session.Profile, error) {
		p, err := tx.Profile(in.Name)
		if err != nil || p.Name == "" {
			return p, fault.New(fault.NotFound, "There is no profile %q. `switchboard profile list` shows them.", in.Name)
		}
		users, err := tx.ProfileUsers(p.Name)
		if err != nil {
			return p, err
		}
		if len(users) > 0 {
			return p, fault.New(fault.Conflict, "The profile %s is used by %s. Pick another there first.", p.Name, strings.Join(users, ", "))
		}
		return p, errors.Join(releaseProfile(tx, p.Name), tx.RemoveProfile(p))
	})
}

// releaseProfile ends the holds on a login that the name no longer stands for.
func releaseProfile(tx *store.Tx, name string) error {
	return errors.Join(tx.Release(hold.SignIn, name), tx.Release(hold.Usage, name))
}

// InspectProfile asks the agent's program about itself.
func (e *Engine) InspectProfile(ctx context.Context, in ProfileName) (agent.Info, error) {
	p, err := e.store.Profile(in.Name)
	if err != nil {
		return agent.Info{}, err
	}
	return e.driver.Inspect(ctx, p.Dir)
}

// checkChoices validates choices and spells their profile as it is stored, since holds go by that name.
func checkChoices(q store.Queries, c *session.Choices) error {
	c.Model = strings.TrimSpace(c.Model)
	if err := c.Validate(); err != nil {
		return err
	}
	p, err := q.Profile(strings.TrimSpace(c.Profile))
	c.Profile = p.Name
	return err
}

// absolute takes a path as people type it. The engine's own working folder means nothing to them.
func absolute(field, path string) (string, error) {
	if _, err := os.Stat(path); err != nil {
		path = strings.TrimSpace(path)
	}
	if parts := strings.SplitN(filepath.ToSlash(path), "/", 2); parts[0] == "~" {
		if dir, err := os.UserHomeDir(); err == nil {
			path = filepath.Join(slices.Replace(parts, 0, 1, dir)...)
		}
	}
	if !filepath.IsAbs(path) {
		return "", fault.Field(field, "Give the folder's full path, such as ~/code/api.")
	}
	return filepath.Clean(path), nil
}
