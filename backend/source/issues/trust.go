package issues

import (
	"context"
	"slices"
	"strings"

	"switchboard/backend/github"
)

const byStranger = "opened by someone who is not a collaborator"

// trust decides who is a collaborator, and asks GitHub about each person at most once.
type trust struct {
	client *github.Client
	repo   string
	asked  map[string]bool
}

func newTrust(client *github.Client, repo string) trust {
	return trust{client: client, repo: repo, asked: map[string]bool{}}
}

// evident answers without a request, and so misses a member whose membership is private.
func (t trust) evident(w writing) bool {
	return slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, w.Association) || t.asked[w.Author.Login]
}

func (t trust) check(ctx context.Context, w writing) (bool, error) {
	login := w.Author.Login
	if _, asked := t.asked[login]; asked || t.evident(w) || login == "" || strings.HasSuffix(login, "[bot]") {
		return t.evident(w), nil
	}
	can, err := t.client.CanPush(ctx, t.repo, login)
	if err == nil {
		t.asked[login] = can
	}
	return can, err
}
