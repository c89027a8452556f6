package github

import (
	"context"
	"time"
)

// Kept is an answer that is read again and again, and paid for only when it has changed. The zero value is ready.
type Kept[T any] struct {
	Value T
	// PollInterval is that of the last answer.
	PollInterval time.Duration

	address, etag string
}

// Refresh brings Value up to date with what is at address. A failure leaves it as it was.
func (k *Kept[T]) Refresh(ctx context.Context, c *Client, address string) error {
	var etag string
	if address == k.address {
		etag = k.etag
	}
	var fresh T
	answer, err := c.Get(ctx, address, etag, &fresh)
	if err != nil {
		return err
	}
	if !answer.NotModified {
		k.Value = fresh
	}
	k.address, k.etag, k.PollInterval = address, answer.ETag, answer.PollInterval
	return nil
}
