package op

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/principal"
)

// Host is what handlers run on.
type Host interface {
	// Running is false when the host only reads and saves, with polling and launching off.
	Running() bool
	Feed() *feed.Feed
	// Grants lists what a principal may do now.
	Grants(who principal.Principal) ([]Grant, error)
}

// Table holds the operations of one kind of host. It is filled during initialisation and then only read.
type Table[H Host] struct{ rows map[string]row[H] }

type row[H Host] struct {
	spec   Spec
	handle func(H, context.Context, []byte) ([]byte, error)
}

// Declare adds an operation to the table.
func Declare[H Host, In, Out any](t *Table[H], spec Spec, handler func(H, context.Context, In) (Out, error)) Op[In, Out] {
	if _, twice := t.rows[spec.Name]; twice {
		panic("op: " + spec.Name + " is declared twice")
	}
	if t.rows == nil {
		t.rows = map[string]row[H]{}
	}
	spec.In, spec.Out = reflect.TypeFor[In](), reflect.TypeFor[Out]()
	t.rows[spec.Name] = row[H]{spec, func(host H, ctx context.Context, body []byte) ([]byte, error) {
		in, err := decode[In](spec.Name, body)
		if err != nil {
			return nil, err
		}
		out, err := handler(host, ctx, in)
		if err != nil {
			return nil, err
		}
		return Encode(out)
	}}
	return Op[In, Out]{spec.Name}
}

// Specs lists the operations by name.
func (t *Table[H]) Specs() []Spec {
	specs := make([]Spec, 0, len(t.rows))
	for _, r := range t.rows {
		specs = append(specs, r.spec)
	}
	slices.SortFunc(specs, func(a, b Spec) int { return strings.Compare(a.Name, b.Name) })
	return specs
}

// Bind returns the caller that runs operations on host in this process, for the principal in each call's context.
func (t *Table[H]) Bind(host H) Caller { return local[H]{t, host} }

type local[H Host] struct {
	table *Table[H]
	host  H
}

// ErrNoEngine refuses what cannot be done without a running engine.
var ErrNoEngine = fault.New(fault.NoEngine, "Switchboard is not running. Open the app, or run `switchboard serve`.")

// admit returns the context that handlers run in, which knows the caller's grants. Over MCP the caller is the
// agent, with no more than whoever opened the connection holds.
func (l local[H]) admit(ctx context.Context, grant Grant, what string) (context.Context, error) {
	callers := []principal.Principal{principal.From(ctx)}
	ctx = context.WithValue(ctx, originKey{}, callers[0])
	surface := SurfaceOf(ctx)
	if surface == MCP && callers[0] != principal.Agent {
		callers = append(callers, principal.Agent)
	}
	held := surface.Grants()
	for _, who := range callers {
		own, err := l.host.Grants(who)
		if err != nil {
			return nil, fault.From(err)
		}
		held = Among(held, own)
		ctx = context.WithValue(principal.With(ctx, who), grantsKey{}, held)
		if err := Need(ctx, grant, what); err != nil {
			return nil, err
		}
	}
	return ctx, nil
}

func (l local[H]) Call(ctx context.Context, name string, in []byte) ([]byte, error) {
	r, ok := l.table.rows[name]
	if !ok {
		return nil, fault.New(fault.NotFound, "There is no operation %q.", name)
	}
	if r.spec.UserOnly && principal.From(ctx) != principal.User {
		return nil, fault.New(fault.Forbidden, "Only the user may do this (%s), whatever grants others hold. %s", name, askTheUser)
	}
	ctx, err := l.admit(ctx, r.spec.Grant, asked(ctx, name))
	switch {
	case err != nil:
		return nil, err
	case !r.spec.On(SurfaceOf(ctx)):
		return nil, fault.New(fault.Forbidden, "%s is not offered over %s. Use the window or the command line.", name, SurfaceOf(ctx))
	case r.spec.Live && !l.host.Running():
		return nil, ErrNoEngine
	}
	out, err := r.handle(l.host, ctx, in)
	if err != nil {
		return nil, fault.From(err)
	}
	return out, nil
}

func (l local[H]) Watch(ctx context.Context, each func(feed.Batch) error) error {
	if !l.host.Running() {
		return ErrNoEngine
	}
	reader := l.host.Feed().Subscribe()
	defer reader.Close()
	for {
		batch, err := reader.Next(ctx)
		// The first batch is a reset, so this also admits the reader.
		if err == nil && Touches(batch, feed.Tokens, feed.Config) {
			_, err = l.admit(ctx, Read, "the change feed")
		}
		if err == nil {
			err = each(batch)
		}
		if err != nil {
			return err
		}
	}
}

// Touches reports whether a batch can have changed a record of one of the topics.
func Touches(batch feed.Batch, topics ...feed.Topic) bool {
	return batch.Reset || slices.ContainsFunc(batch.Changes, func(c feed.Change) bool { return slices.Contains(topics, c.Topic) })
}

type originKey struct{}

// Origin returns who sent the call that is being handled. Over MCP, where the principal is always the agent, it is
// whoever opened the connection.
func Origin(ctx context.Context) principal.Principal {
	who, _ := ctx.Value(originKey{}).(principal.Principal)
	return who
}
