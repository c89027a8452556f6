// Package host gives a program its caller: by running the data folder's one engine, by attaching to the
// one that runs, or by opening the folder for as long as one command takes.
package host

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/home"
	"switchboard/backend/op"
	"switchboard/backend/transport/httpapi"
	"switchboard/backend/transport/slack"
)

// Link is a caller and what it keeps open.
type Link struct {
	op.Caller
	// Attached is true when the engine is another process's.
	Attached bool
	// tokens is nil unless this process runs the engine.
	tokens httpapi.Tokens
	done   <-chan struct{}
	close  func() error
}

// Close lets go. If this process runs the engine, it stops it and returns once its agents are gone.
func (l *Link) Close() error { return l.close() }

// Done is closed when an engine that this process runs has begun to stop. It is nil for any other link.
func (l *Link) Done() <-chan struct{} { return l.done }

// Connect attaches to the running engine. If there is none it takes the lock and runs the same handlers in
// this process, with polling and launching off.
func Connect(ctx context.Context, dir home.Dir) (*Link, error) {
	return attachOr(ctx, dir, func(lock io.Closer) (*Link, error) {
		e, err := open(ctx, engine.Options{Home: dir})
		if err != nil {
			return nil, err
		}
		return &Link{Caller: api.Table.Bind(e), close: func() error { return errors.Join(e.Close(), lock.Close()) }}, nil
	})
}

// Run attaches to the running engine. If there is none it starts one in this process, with its socket,
// which runs until Close. Given the command tree, that engine also answers in Slack, once Slack is set up.
func Run(ctx context.Context, dir home.Dir, chat ...slack.Commands) (*Link, error) {
	return attachOr(ctx, dir, func(lock io.Closer) (*Link, error) {
		e, err := open(ctx, engine.Options{Home: dir, Run: true})
		if err != nil {
			return nil, err
		}
		listener, err := listen(ctx, dir)
		if err != nil {
			return nil, errors.Join(err, e.Close())
		}
		caller := api.Table.Bind(e)
		ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
		parts, ctx := errgroup.WithContext(ctx)
		parts.Go(func() error { return e.Serve(ctx) })
		parts.Go(func() error { return serve(ctx, listener, httpapi.Handler(caller)) })
		for _, commands := range chat {
			parts.Go(func() error {
				slack.Serve(ctx, dir, e, caller, commands)
				return nil
			})
		}
		return &Link{Caller: caller, tokens: e, done: ctx.Done(), close: func() error {
			stop()
			return errors.Join(parts.Wait(), e.Close(), lock.Close())
		}}, nil
	})
}

func open(ctx context.Context, options engine.Options) (*engine.Engine, error) {
	e, err := engine.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := e.WithholdSlackTokens(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// attachOr waits out a holder of the lock that has no socket: a command at work, or an engine that is
// starting or stopping.
func attachOr(ctx context.Context, dir home.Dir, own func(lock io.Closer) (*Link, error)) (*Link, error) {
	socket, err := dir.Socket()
	if err != nil {
		return nil, err
	}
	retry, giveUp := time.NewTicker(10*time.Millisecond), time.After(30*time.Second)
	defer retry.Stop()
	for {
		if client, err := httpapi.Dial(ctx, socket); err == nil {
			return &Link{Caller: client, Attached: true, close: client.Close}, nil
		}
		lock, err := dir.Lock()
		if err == nil {
			link, err := own(lock)
			if err != nil {
				return nil, errors.Join(err, lock.Close())
			}
			return link, nil
		}
		if !errors.Is(err, home.ErrLocked) {
			return nil, err
		}
		select {
		case <-retry.C:
		case <-giveUp:
			return nil, fault.New(fault.Conflict, "Another Switchboard process holds %s and does not answer. Wait for it or end it, then try again.", dir)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func listen(ctx context.Context, dir home.Dir) (net.Listener, error) {
	socket, err := dir.Socket()
	if err != nil {
		return nil, err
	}
	// We hold the lock, so a socket that is there was left by a crash.
	if err := os.Remove(socket); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(socket, 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// serve returns once ctx has ended and the calls under way have returned.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	// Shutdown closes only a listener that Serve has got as far as noting, and closing removes the socket.
	defer listener.Close()
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
