package github

import (
	"context"

	"switchboard/backend/fault"
)

// Proposal is a pull request as a reviewer needs it.
type Proposal struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	State  string `json:"state"`
	Head   Side   `json:"head"`
	Base   Side   `json:"base"`
}

// Side is one end of a pull request. Its repository has no ID once a fork has been deleted.
type Side struct {
	Branch string     `json:"ref"`
	Commit string     `json:"sha"`
	Repo   Repository `json:"repo"`
}

// Proposal reads a pull request.
func (c *Client) Proposal(ctx context.Context, repo string, number int) (p Proposal, err error) {
	if _, err = c.Get(ctx, PullPath(repo, number), "", &p); Gone(err) {
		err = fault.Field("prompt", "%s has no pull request #%d. Check the number; it may be an issue's.", repo, number)
	}
	return p, err
}
