package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/prompt"
	"switchboard/backend/source/card"
	"switchboard/backend/source/comment"
	"switchboard/backend/store"
)

const (
	// maxComment is GitHub's limit.
	maxComment   = 65_536
	maxRelabels  = 20
	labelsToName = 50
	// editTimeout is how long a write may take to leave, and editWindow how long its change may then take to be made.
	editTimeout = 45 * time.Second
	editWindow  = time.Minute
	// clockSlack is how far the clocks of GitHub's servers are allowed to differ.
	clockSlack = 2 * time.Second
)

// CommentOnCard adds a comment.
type CommentOnCard struct {
	CardRef
	// Text is Markdown.
	Text string `json:"text"`
}

// LabelCard adds and removes labels, and leaves the card's others alone.
type LabelCard struct {
	CardRef
	// Add names labels that the repository has.
	Add    []string `json:"add,omitzero"`
	Remove []string `json:"remove,omitzero"`
}

// MoveCard gives a card a status.
type MoveCard struct {
	CardRef
	Status string `json:"status"`
	// Board is OWNER/NUMBER. It is needed only if the card is on several.
	Board string `json:"board,omitzero"`
}

// cardToChange admits the user, and an agent on this computer, whose own program asks before it calls. Nothing
// asks on behalf of a token, which becomes the agent over MCP, so that needs the user's rights.
func (e *Engine) cardToChange(ctx context.Context, ref CardRef) (openCard, error) {
	if who := op.Origin(ctx); who != principal.Agent {
		held, err := e.Grants(who)
		if err != nil {
			return openCard{}, err
		}
		if !slices.Contains(held, op.Manage) {
			return openCard{}, fault.New(fault.Forbidden,
				"This writes to GitHub as the user, so a token needs the %s grant for it. An agent on this computer can use `switchboard mcp` instead.", op.Manage)
		}
	}
	return e.openCard(ctx, ref)
}

// editCard stores edits and only then sends them, so that neither a look nor a crash in between takes them for
// a person's. write may sharpen them once it knows what it made.
func (e *Engine) editCard(ctx context.Context, c openCard, edits []github.Edit, write func(context.Context) error) error {
	onGitHub := func() time.Time { return c.ReadAt.Add(e.clock.Since(c.openedAt)) }
	for i := range edits {
		edits[i].From, edits[i].Until = c.ReadAt.Add(-clockSlack), onGitHub().Add(editWindow)
	}
	row := &store.CardEdit{Subject: c.cards.Subject(c.Number), Edits: edits}
	save := func() error { return e.store.Write(func(tx *store.Tx) error { return tx.SaveCardEdit(row) }) }
	if err := save(); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, editTimeout)
	defer cancel()
	err := write(limited)
	switch {
	case fault.Is(err, fault.NeedsUser, fault.Invalid, fault.NotFound, fault.RateLimited):
		// A refused request for one change has made none. One for several may have made some, but makes no more.
		if len(edits) == 1 {
			row.Edits = []github.Edit{}
		}
		for i := range edits {
			edits[i].Until = onGitHub().Add(time.Second)
		}
	case err != nil:
		return fault.New(fault.Unavailable, "GitHub did not confirm the change (%s). It may have been made, so read the card before you try again.",
			strings.TrimSuffix(err.Error(), "."))
	}
	return errors.Join(err, save())
}

// CommentOnCard comments as the user. The comment fires no trigger.
func (e *Engine) CommentOnCard(ctx context.Context, in CommentOnCard) (done Done, err error) {
	if strings.TrimSpace(in.Text) == "" {
		return done, fault.Field("text", "The comment is empty. Write what it should say.")
	}
	if n := utf8.RuneCountInString(in.Text); n > maxComment {
		return done, fault.Field("text", "The comment has %d characters, and GitHub's limit is 65,536. Shorten it.", n)
	}
	ctx = github.Urgent(ctx)
	c, err := e.cardToChange(ctx, in.CardRef)
	if err != nil {
		return done, err
	}
	done.Message = fmt.Sprintf("Commented on #%d.", c.Number)
	edits := []github.Edit{{Event: github.Commented, Name: comment.TextName(in.Text)}}
	err = e.editCard(ctx, c, edits, func(ctx context.Context) (err error) {
		var id int64
		if id, done.URL, err = c.client.Comment(ctx, c.Issue, in.Text); err == nil {
			edits[0] = github.Edit{Event: github.Commented, Name: strconv.FormatInt(id, 10)}
		}
		return err
	})
	return done, err
}

// LabelCard changes a card's labels as the user. The change fires no trigger.
func (e *Engine) LabelCard(ctx context.Context, in LabelCard) (done Done, err error) {
	names := slices.Concat(in.Add, in.Remove)
	if len(names) == 0 || len(names) > maxRelabels {
		return done, fault.Field("add", "Name 1 to %d labels to add or remove.", maxRelabels)
	}
	for i, name := range names {
		if strings.TrimSpace(name) == "" || slices.ContainsFunc(names[:i], func(other string) bool { return strings.EqualFold(name, other) }) {
			return done, fault.Field("add", "The label %q is empty or named twice. Name each label once.", prompt.Line(name, 60))
		}
	}
	ctx = github.Urgent(ctx)
	c, err := e.cardToChange(ctx, in.CardRef)
	if err != nil {
		return done, err
	}
	history, err := c.client.History(ctx, c.Repo, c.Number)
	if err != nil {
		return done, err
	}
	var add, remove []github.Label
	var edits []github.Edit
	var did []string
	for i, name := range names {
		label, has := c.Label(name)
		switch adding := i < len(in.Add); {
		case adding == has:
		case adding:
			if label, err = c.repoLabel(ctx, name); err != nil {
				return done, err
			}
			add, did = append(add, label), append(did, "added "+label.Name)
			edits = append(edits, github.Edit{After: history.End(), Event: github.Labeled, Name: label.Name})
		default:
			remove, did = append(remove, label), append(did, "removed "+label.Name)
			edits = append(edits, github.Edit{After: history.End(), Event: github.Unlabeled, Name: label.Name})
		}
	}
	if edits == nil {
		return Done{Message: fmt.Sprintf("The labels of #%d were already so.", c.Number), URL: c.URL}, nil
	}
	err = e.editCard(ctx, c, edits, func(ctx context.Context) error { return c.client.SwapLabels(ctx, c.Issue, add, remove) })
	return Done{Message: fmt.Sprintf("On #%d: %s.", c.Number, strings.Join(did, ", ")), URL: c.URL}, err
}

// repoLabel creates nothing, so that a slip of an agent's leaves no new label behind.
func (c openCard) repoLabel(ctx context.Context, name string) (github.Label, error) {
	label, err := c.client.Label(ctx, c.Repo, name)
	if !github.Gone(err) {
		return label, err
	}
	names, err := c.client.Labels(ctx, c.Repo)
	if err != nil {
		return label, err
	}
	way := "Create it on GitHub first."
	if len(names) > 0 {
		way = "Create it on GitHub, or use one of these: " + strings.Join(names[:min(len(names), labelsToName)], ", ") + "."
	}
	return label, fault.Field("add", "%s has no label %q. %s", c.Repo, prompt.Line(name, 60), way)
}

// MoveCard gives a card a status as the user. The move fires no trigger.
func (e *Engine) MoveCard(ctx context.Context, in MoveCard) (done Done, err error) {
	ctx = github.Urgent(ctx)
	c, err := e.cardToChange(ctx, in.CardRef)
	if err != nil {
		return done, err
	}
	item, err := c.item(ctx, in.Board)
	if err != nil {
		return done, err
	}
	board, err := c.client.Board(ctx, item.Board())
	if err != nil {
		return done, err
	}
	status, err := board.StatusByName(prompt.Line(in.Status, 256))
	if err != nil {
		return done, err
	}
	if item.Status.OptionID == status.ID {
		return Done{Message: fmt.Sprintf("#%d was already in %s on %s.", c.Number, status.Name, board.Name), URL: c.URL}, nil
	}
	edits := []github.Edit{{Event: github.Moved, Name: card.ColumnName(board.Name, status.ID)}}
	err = e.editCard(ctx, c, edits, func(ctx context.Context) error {
		at, err := c.client.Move(ctx, board, item, status)
		if err == nil && !at.Before(edits[0].From) {
			edits[0].From, edits[0].Until = at, at
		}
		return err
	})
	return Done{Message: fmt.Sprintf("Moved #%d to %s on %s.", c.Number, status.Name, board.Name), URL: c.URL}, err
}

// item never adds the card to a board. The board's workflows would then give it a status, and that would fire triggers.
func (c openCard) item(ctx context.Context, board string) (item github.Item, err error) {
	if board != "" {
		if board, err = card.BoardName("board", board); err != nil {
			return item, err
		}
	}
	items, err := c.client.Items(ctx, c.Repo, c.Number)
	if err != nil {
		return item, err
	}
	var boards []string
	for _, each := range items {
		if strings.EqualFold(each.Board(), board) || board == "" && len(items) == 1 {
			return each, nil
		}
		boards = append(boards, each.Board())
	}
	if boards == nil {
		return item, fault.New(fault.Conflict, "#%d is on no board. Add it to one on GitHub first.", c.Number)
	}
	return item, fault.Field("board", "Name a board that #%d is on: %s.", c.Number, strings.Join(boards, ", "))
}
