package stage

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/transport/httpapi"
)

// Patience is how long the stage waits for anything, unless a context has its own deadline.
const Patience = 60 * time.Second

// User returns a context whose calls are the user's.
func User(ctx context.Context) context.Context { return principal.With(ctx, principal.User) }

func (s *Stage) dial(ctx context.Context) (*httpapi.Client, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client == nil {
		socket, err := s.Home.Socket()
		if err != nil {
			return nil, err
		}
		if s.client, err = httpapi.Dial(ctx, socket); err != nil {
			return nil, op.ErrNoEngine
		}
	}
	return s.client, nil
}

func (s *Stage) hangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.client != nil {
		_ = s.client.Close()
		s.client = nil
	}
}

// Call runs an operation on the running engine, for the principal in ctx.
func (s *Stage) Call(ctx context.Context, name string, in []byte) ([]byte, error) {
	client, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	return client.Call(ctx, name, in)
}

// Watch follows the running engine's change feed.
func (s *Stage) Watch(ctx context.Context, each func(feed.Batch) error) error {
	client, err := s.dial(ctx)
	if err != nil {
		return err
	}
	return client.Watch(ctx, each)
}

var errHolds = errors.New("the condition holds")

// Wait asks holds now and after every change, with the user's context, until it says yes or fails. It waits
// for an engine to be there, so it outlasts a restart. Its error names what and has the end of the log.
func (s *Stage) Wait(ctx context.Context, what string, holds func(context.Context) (bool, error)) error {
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, Patience)
		defer cancel()
	}
	ctx = User(ctx)
	redial := time.NewTicker(20 * time.Millisecond)
	defer redial.Stop()
	for {
		err := s.Watch(ctx, func(feed.Batch) error {
			yes, err := holds(ctx)
			if yes && err == nil {
				return errHolds
			}
			return err
		})
		if errors.Is(err, errHolds) {
			return nil
		}
		if !fault.Is(err, fault.NoEngine) || ctx.Err() != nil {
			return fmt.Errorf("waiting for %s: %w\n%s", what, err, s.LogEnd())
		}
		<-redial.C
	}
}

// Until is Wait for the answer of a query. Its error also has the last answer.
func Until[In, Out any](ctx context.Context, s *Stage, query op.Op[In, Out], in In, holds func(Out) bool) (last Out, err error) {
	err = s.Wait(ctx, fmt.Sprintf("%v of %+v", query, in), func(ctx context.Context) (bool, error) {
		out, err := query.Call(ctx, s, in)
		if err != nil {
			return false, err
		}
		last = out
		return holds(out), nil
	})
	if err != nil {
		answer, _ := op.Encode(last)
		err = fmt.Errorf("%w\nThe last answer: %.4000s", err, answer)
	}
	return last, err
}

// Await is Until for a test.
func Await[In, Out any](tb testing.TB, s *Stage, query op.Op[In, Out], in In, holds func(Out) bool) Out {
	tb.Helper()
	out, err := Until(tb.Context(), s, query, in, holds)
	if err != nil {
		tb.Fatal(err)
	}
	return out
}

// Do runs an operation as the user, and fails the test if it is refused.
func Do[In, Out any](tb testing.TB, s *Stage, operation op.Op[In, Out], in In) Out {
	tb.Helper()
	ctx, cancel := context.WithTimeout(User(tb.Context()), Patience)
	defer cancel()
	out, err := operation.Call(ctx, s, in)
	if err != nil {
		tb.Fatalf("%v: %v", operation, err)
	}
	return out
}
