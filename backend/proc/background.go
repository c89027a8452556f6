package proc

import "context"

type backgroundKey struct{}

// Background returns a context whose commands run at the lowest priority.
func Background(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}
