// Package comment is the source for the user's own comments that say "/claude NAME". One conditional request
// serves all of a repository's triggers. A comment is judged once, as it was written: an edit starts nothing.
package comment

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/issues"
	"switchboard/backend/source/repolist"
)

// commentList has the comments on issues and in the conversations of pull requests.
const commentList = "/issues/comments?sort=created&direction=desc&per_page=30"

// Source finds comments that call a trigger by its name.
type Source struct {
	hub  *github.Hub
	list *repolist.List
}

var _ source.Source = (*Source)(nil)

// New makes the source.
func New(hub *github.Hub) *Source { return &Source{hub: hub, list: repolist.New(hub, commentList)} }

// Clean returns the filter as it is stored, or a fault that names the field.
func Clean(f source.CommentFilter) (*source.CommentFilter, error) {
	if f.Name == "" {
		return nil, fault.Field("name", "This trigger needs a name, which is what you write after %s.", command)
	}
	if first, _, _ := strings.Cut(f.Name, " "); strings.EqualFold(first, command) {
		return nil, fault.Field("name", "Leave %[1]s out of the name. You write %[1]s and then the name in a comment.", command)
	}
	return &f, nil
}

// Describe says what the filter watches, such as "I comment /claude review".
func Describe(f source.CommentFilter) string {
	if f.Mine {
		return fmt.Sprintf("I comment %s %s on a card of mine", command, f.Name)
	}
	return fmt.Sprintf("I comment %s %s", command, f.Name)
}

// TextName stands for a comment in an edit until its ID is known. GitHub may change the text's white space.
func TextName(text string) string { return "text " + repolist.Digest(strings.Fields(text)) }

type state struct {
	repolist.Position
	Cursor repolist.Cursor `json:"cursor"`
}

type comment struct {
	ID        int64       `json:"id"`
	Author    github.User `json:"user"`
	Body      string      `json:"body"`
	IssueURL  string      `json:"issue_url"`
	CreatedAt time.Time   `json:"created_at"`
	UpdatedAt time.Time   `json:"updated_at"`
}

// Stamp implements repolist.Entry.
func (c comment) Stamp() (int64, time.Time) { return c.ID, c.CreatedAt }

// reading is one look.
type reading struct {
	*repolist.Reading
	cards  issues.Cards
	events map[string][]source.Event
}

// Look reports the comments that call the watches.
func (s *Source) Look(ctx context.Context, look source.Look) (source.Found, error) {
	st := repolist.Decode[state](look)
	before := st.Repo.ID
	var first []comment
	opened, err := s.list.Open(ctx, look, &st.Position, false, &first)
	if err != nil {
		return source.Found{}, err
	}
	if st.Repo.ID != before {
		st = state{Position: st.Position}
	}
	r := &reading{Reading: opened, cards: issues.NewCards(opened.Client, look.Repo.Host, st.Repo), events: map[string][]source.Event{}}
	if err := repolist.Follow(ctx, opened, &st.Cursor, first, func(c comment, fresh bool) error { return r.judge(ctx, c, fresh) }); err != nil {
		return source.Found{}, err
	}
	return r.Close(&st, r.events)
}

// meant returns the names that a comment calls. A paused trigger's counts, or a shorter one would take its comments.
func meant(look source.Look, c comment) (calls map[string]bool, err error) {
	var names []string
	if look.Names != nil {
		names, err = look.Names()
	}
	names = slices.Clone(names)
	for _, watch := range look.Watches {
		names = append(names, watch.Filter.Comment.Name)
	}
	return called(c.Body, names), err
}

func (r *reading) judge(ctx context.Context, c comment, fresh bool) error {
	watches := repolist.Concerned(r.Watches, fresh, c.CreatedAt)
	// Anyone who can push can edit another's comment, so an edited one may not be in its author's words.
	if len(watches) == 0 || c.UpdatedAt.After(c.CreatedAt) {
		return nil
	}
	names, err := meant(r.Look, c)
	if err != nil {
		return err
	}
	watches = slices.DeleteFunc(watches, func(w source.Watch) bool { return !names[w.Filter.Comment.Name] })
	number, _ := strconv.Atoi(path.Base(c.IssueURL))
	if len(watches) == 0 || number == 0 {
		return nil
	}
	if me, err := r.Client.Viewer(ctx); err != nil || !strings.EqualFold(c.Author.Login, me) {
		return err
	}
	id := strconv.FormatInt(c.ID, 10)
	edits, err := r.Edits(r.cards.Subject(number))
	if err != nil || slices.ContainsFunc(edits, func(e github.Edit) bool {
		return e.Covers(github.Commented, id, c.CreatedAt) || e.Covers(github.Commented, TextName(c.Body), c.CreatedAt)
	}) {
		return err
	}
	card, err := r.cards.Get(ctx, number)
	if err != nil || card == nil {
		return err
	}
	h := issues.Happening{Key: "comment/" + id, At: c.CreatedAt, Mine: true, Fields: map[string]string{"comment": repolist.Line(c.Body)}}
	for _, watch := range watches {
		if err := r.cards.Report(ctx, r.Reading, r.events, watch, scope(watch.Filter), card, h); err != nil {
			return err
		}
	}
	return nil
}

func scope(f source.Filter) issues.Scope {
	return issues.Scope{Mine: f.Comment.Mine, Anyone: f.Comment.Anyone}
}

// Recheck gives a reason when the comment has been taken back, or its card has been closed or has gone.
func (s *Source) Recheck(ctx context.Context, about source.About) (string, error) {
	client, name := s.hub.Client(about.Repo.Host), about.Filter.Comment.Name
	card, reason, err := issues.Standing(ctx, client, about, scope(about.Filter), 0)
	if err != nil || reason != "" {
		return reason, err
	}
	var now comment
	_, err = client.Get(ctx, github.RepoPath(card.Repo)+"/issues/comments/"+path.Base(about.Event.Key), "", &now)
	switch {
	case github.Gone(err):
		return "the comment was deleted", nil
	case err == nil && !called(now.Body, []string{name})[name]:
		return fmt.Sprintf("the comment no longer says %s %s", command, name), nil
	}
	return "", err
}

// Context returns the card's title and text as they were when it matched, and its comments as they are now.
func (s *Source) Context(ctx context.Context, about source.About) (source.Context, error) {
	return issues.Read(ctx, s.hub.Client(about.Repo.Host), about, about.Filter.Comment.Anyone)
}
