package source

import "context"

// Hand is the source of a macro that only runs when someone asks. It never finds anything.
type Hand struct{}

// Look implements Source.
func (Hand) Look(_ context.Context, look Look) (Found, error) {
	return Found{State: look.State, At: look.Now}, nil
}

// Recheck implements Source.
func (Hand) Recheck(context.Context, About) (string, error) { return "", nil }

// Context implements Source.
func (Hand) Context(context.Context, About) (Context, error) { return Context{}, nil }
