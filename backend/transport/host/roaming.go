package host

import (
	"context"
	"errors"

	"switchboard/backend/feed"
	"switchboard/backend/home"
	"switchboard/backend/op"
	"switchboard/backend/transport/httpapi"
)

// Roaming is the caller for a program that outlives engines. It connects for each call, so between calls it
// holds nothing, and it finds an engine that starts later.
type Roaming home.Dir

// Call implements op.Caller.
func (r Roaming) Call(ctx context.Context, name string, in []byte) ([]byte, error) {
	link, err := Connect(ctx, home.Dir(r))
	if err != nil {
		return nil, err
	}
	out, err := link.Call(ctx, name, in)
	return out, errors.Join(err, link.Close())
}

// Watch implements op.Caller. It never takes the lock: with no engine there is no feed.
func (r Roaming) Watch(ctx context.Context, each func(feed.Batch) error) error {
	socket, err := home.Dir(r).Socket()
	if err != nil {
		return err
	}
	client, err := httpapi.Dial(ctx, socket)
	if err != nil {
		return op.ErrNoEngine
	}
	defer client.Close()
	return client.Watch(ctx, each)
}
