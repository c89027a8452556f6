package github

import (
	"context"
	"net/http"
)

// GetAside is Get for a few extras that nothing may wait behind. It holds no lane.
func (c *Client) GetAside(ctx context.Context, address string, into any) error {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	_, err := c.exchange(limited, request{method: http.MethodGet, address: address}, into)
	return c.explain(ctx, err)
}
