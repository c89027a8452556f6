package repolist

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"switchboard/backend/github"
	"switchboard/backend/source"
)

// MostOfHistory is how many entries of a list a look back reads, which is 60 requests.
const MostOfHistory = 6000

// Reopen begins a reading that is given history in place of a first page.
func Reopen(ctx context.Context, back source.Retrospect) (*Reading, error) {
	client := back.Visit.Client
	repo, err := github.LookUp(ctx, back.Visit, "repository", func(ctx context.Context) (github.Repository, error) {
		return client.Repository(ctx, back.Repo.Name)
	})
	// History has settled, so nothing in it is recent enough to be left for the next look.
	settled := github.Answer{Asked: back.Now.Add(time.Hour)}
	return &Reading{Look: back.Look, Client: client, First: settled, position: &Position{Repo: repo}}, err
}

// Began starts a Past, which reaches back as far as was asked unless the list, of what noun names, was cut short.
func Began(back source.Retrospect, short bool, noun string) source.Past {
	if !short {
		return source.Past{From: back.Watch().Baseline}
	}
	return source.Past{From: back.Visit.Reached, RanOut: fmt.Sprintf("a backtest reads the newest %s %s", humanize.Comma(MostOfHistory), noun)}
}
