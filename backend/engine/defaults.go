package engine

import (
	"context"
	"path/filepath"
	"time"

	"switchboard/backend/config"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/session"
)

func (e *Engine) openConfig() {
	e.config = &config.Loader{
		Path:    filepath.Join(string(e.options.Home), config.FileName),
		Changed: func() { e.store.Feed.Publish(feed.Change{Topic: feed.Config}) },
	}
}

// configuredGrants returns what config.yaml gives a principal. A file that was never good gives nothing.
func (e *Engine) configuredGrants(who principal.Principal) []op.Grant {
	if file := e.config.State().File; file != nil {
		return file.GrantsOf(string(who))
	}
	return nil
}

// checkDefaults refuses an agent or a provider that config.yaml does not have.
func (e *Engine) checkDefaults(c session.Choices) error {
	if c.Agent == "" && c.Model == "" {
		return nil
	}
	file, err := e.config.File()
	if err != nil {
		return err
	}
	return file.CheckChoices(c)
}

// serveConfig tells clients of edits to config.yaml. Every use reads the file anyway, which is also how a new
// one is found, so nothing ticks while there is none.
func (e *Engine) serveConfig(ctx context.Context) error {
	changes := e.store.Feed.Subscribe(feed.Config)
	defer changes.Close()
	var warned string
	for ctx.Err() == nil {
		changes.Take()
		state := e.config.State()
		if state.Problem != warned && state.Problem != "" {
			e.log.Warn(state.Warning())
		}
		if warned = state.Problem; state.Exists {
			changes.Wait(ctx, e.clock, 2*time.Second)
		} else if _, err := changes.Next(ctx); err != nil {
			break
		}
	}
	return nil
}
