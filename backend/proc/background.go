package proc

import "context"

type backgroundKey struct{}

// Background returns a context that says whether its commands run at low priority.
func Background(ctx context.Context, low bool) context.Context {
	return context.WithValue(ctx, backgroundKey{}, low)
}
