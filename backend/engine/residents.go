package engine

import (
	"context"

	"switchboard/backend/engine/watch"
	"switchboard/backend/source"
)

type residentParts struct{}

// openResidents is UNBUILT. e.keeper and e.dispatch are there.
func (e *Engine) openResidents() watch.Refs { return e.residents }

func (residentParts) Repos() ([]source.Repo, error) { return nil, nil }

func (residentParts) Look(context.Context, source.Repo) (source.Found, error) {
	return source.Found{}, nil
}

// serveResidents is UNBUILT.
func (*Engine) serveResidents(ctx context.Context) error {
	<-ctx.Done()
	return nil
}
