package engine

import (
	"context"

	"switchboard/backend/config"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/session"
)

// openConfig is UNBUILT.
func (e *Engine) openConfig() { e.config = &config.Loader{} }

// configuredGrants is UNBUILT: what config.yaml gives a principal.
func (*Engine) configuredGrants(principal.Principal) []op.Grant { return nil }

// checkDefaults is UNBUILT: refuses an agent or a provider that config.yaml does not have.
func (*Engine) checkDefaults(session.Choices) error { return nil }

// serveConfig is UNBUILT.
func (*Engine) serveConfig(ctx context.Context) error {
	<-ctx.Done()
	return nil
}
