package issues

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

const (
	maxCharacters = 32_000
	// maxComments and maxQuestions bound the requests that a crowded issue can put before a start.
	maxComments  = 500
	maxQuestions = 5
)

func detailOf(about source.About) (d detail, address string, err error) {
	if err := json.Unmarshal(about.Event.Detail, &d); err != nil {
		return d, "", fmt.Errorf("reading the stored issue: %w", err)
	}
	return d, github.IssuePath(about.Repo.Name, d.Number), nil
}

// Recheck gives a reason when the issue no longer matches, or is no longer there.
func (s *Source) Recheck(ctx context.Context, about source.About) (string, error) {
	d, _, err := detailOf(about)
	if err != nil {
		return "", err
	}
	client := s.hub.Client(about.Repo.Host)
	current, gone, err := client.Issue(ctx, about.Repo.Name, d.Number)
	if err != nil || gone != "" {
		return gone, err
	}
	rule, err := resolve(ctx, client, about.Filter.Issues)
	if err != nil {
		return "", err
	}
	return rule.mismatch(issue{State: current.State, Labels: current.Labels, Assignees: current.Assignees}), nil
}

// Context returns the issue's title and text as they were when it matched, and its comments as they are now.
func (s *Source) Context(ctx context.Context, about source.About) (source.Context, error) {
	return Read(ctx, s.hub.Client(about.Repo.Host), about, about.Filter.Issues.Anyone)
}

// Read is Context for any event that is about a card. With anyone, it leaves nobody's comments out.
func Read(ctx context.Context, client *github.Client, about source.About, anyone bool) (source.Context, error) {
	d, address, err := detailOf(about)
	if err != nil {
		return source.Context{}, err
	}
	t := thread{noun: d.noun(), anyone: anyone, author: d.Text.Author.Login, trust: newTrust(client, about.Repo.Name)}
	// An event can be trusted while its author is not, as by the user's label. That covers no later comment.
	if about.TrustAuthor {
		t.admitted = t.author
	} else if about.Event.Distrust != "" {
		d.Text.Body = "[Left out: the " + t.noun + "’s text, by someone who is not known to be a collaborator.]"
	}
	t.write(fmt.Sprintf("%s\nOpened by @%s on %s\n\n%s", about.Event.Title, d.Text.author(),
		d.Text.CreatedAt.Format(time.DateOnly), cmp.Or(d.Text.Body, "[The "+t.noun+" has no text.]")))
	if !t.full() {
		var failure error
		err = github.Walk(ctx, client, address+"/comments?per_page=100", func(page []writing) bool {
			failure = t.add(ctx, page)
			return failure == nil && !t.full() && t.read < maxComments
		})
		// Recheck says what became of an issue that has gone.
		if err = cmp.Or(failure, err); err != nil && !github.Gone(err) {
			return source.Context{}, err
		}
	}
	return t.context(), nil
}

// thread is an issue's text, in the making.
type thread struct {
	noun   string
	anyone bool
	// author is asked about however many others have been. admitted needs no asking.
	author, admitted string
	trust            trust

	text                    strings.Builder
	characters              int
	read, included, leftOut int
}

func (t *thread) write(text string) {
	t.text.WriteString(text)
	t.characters += utf8.RuneCountInString(text)
}

func (t *thread) full() bool { return t.characters > maxCharacters }

func (t *thread) add(ctx context.Context, comments []writing) error {
	for _, comment := range comments {
		if t.full() {
			break
		}
		t.read++
		admitted, err := t.admits(ctx, comment)
		if err != nil {
			return err
		}
		if !admitted {
			t.leftOut++
			continue
		}
		t.included++
		t.write(fmt.Sprintf("\n\nComment by @%s on %s\n\n%s", comment.author(), comment.CreatedAt.Format(time.DateOnly), repolist.Visible(comment.Body)))
	}
	return nil
}

func (t *thread) admits(ctx context.Context, comment writing) (bool, error) {
	switch {
	case t.anyone, t.admitted != "" && comment.Author.Login == t.admitted:
		return true, nil
	case len(t.trust.asked) >= maxQuestions && comment.Author.Login != t.author:
		return t.trust.evident(comment), nil
	}
	return t.trust.check(ctx, comment)
}

func (t *thread) context() source.Context {
	var notes string
	if t.leftOut > 0 {
		notes += fmt.Sprintf("\n\n[Left out: %s by people who are not known to be collaborators.]", english.Plural(t.leftOut, "comment", ""))
	}
	if t.read >= maxComments {
		notes += fmt.Sprintf("\n\n[Cut: only the first %d comments were read.]", t.read)
	}
	if t.characters+len(notes) > maxCharacters {
		notes += fmt.Sprintf("\n\n[Cut at %s characters. The rest is on GitHub.]", humanize.Comma(maxCharacters))
	}
	text, _ := repolist.Cut(t.text.String(), maxCharacters-len(notes))
	summary := "the " + t.noun + "’s text"
	if t.included > 0 {
		summary += " and " + english.Plural(t.included, "comment", "")
	}
	return source.Context{Summary: summary, Text: text + notes}
}
