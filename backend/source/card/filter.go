package card

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/source"
	"switchboard/backend/source/repolist"
)

const (
	maxLabel = 50
	// boardsNamed is how many boards a refusal offers.
	boardsNamed = 20
)

// BoardName returns a board's name as OWNER/NUMBER, from that or from its address on the web.
func BoardName(field, text string) (string, error) {
	const name = `^(?:([\w-]{1,39})|https?://[^/]+/(?:orgs|users)/([\w-]{1,39})/projects)/([1-9]\d{0,8})(?:[/?#].*)?$`
	match := regexp.MustCompile(name).FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return "", fault.Field(field, "%q does not name a board. Use OWNER/NUMBER, such as acme/3, or the board's address.", repolist.Line(text))
	}
	return match[1] + match[2] + "/" + match[3], nil
}

// Clean returns the filter as it is stored, or a fault that names the field.
func Clean(f source.CardFilter) (_ *source.CardFilter, err error) {
	f.Label, f.Status, f.Board = strings.TrimSpace(f.Label), repolist.Line(f.Status), strings.TrimSpace(f.Board)
	switch {
	case f.Label != "" && (f.Status != "" || f.Board != ""):
		return nil, fault.Field("filter.card.label", "A trigger watches a status or a label, not both. Make one trigger for each.")
	case utf8.RuneCountInString(f.Label) > maxLabel:
		return nil, fault.Field("filter.card.label", "GitHub's labels have at most %d characters, so this one would never match.", maxLabel)
	case f.Label != "":
		f.StatusID = ""
		return &f, nil
	case f.Status == "":
		return nil, fault.Field("filter.card.status", "Say which cards: give a board and a status, or a label.")
	case f.Board == "":
		return nil, fault.Field("filter.card.board", "Say which board has the status %q, as OWNER/NUMBER. `switchboard card boards` lists them.", f.Status)
	}
	f.Board, err = BoardName("filter.card.board", f.Board)
	return &f, err
}

// Describe says what the filter watches, such as "a card moves to In review".
func Describe(f source.CardFilter) string {
	card := "a card"
	if f.Mine {
		card = "a card of mine"
	}
	if f.Label != "" {
		return fmt.Sprintf("%s gets the %s label", card, f.Label)
	}
	return fmt.Sprintf("%s moves to %s", card, f.Status)
}

// Prepare finds the status on its board, by name or else by ID, and stores both as GitHub has them.
func (s *Source) Prepare(ctx context.Context, repo source.Repo, filter source.Filter) (source.Filter, error) {
	f := *filter.Card
	if f.Label != "" {
		return filter, nil
	}
	client := s.hub.Client(repo.Host)
	board, err := client.Board(ctx, f.Board)
	if fault.Is(err, fault.NotFound) {
		return filter, fault.Field("filter.card.board", "%v %s", err, offer(ctx, client, repo.Name))
	} else if err != nil {
		return filter, err
	}
	status, err := board.StatusByName(f.Status)
	if err != nil {
		var renamed bool
		if status, renamed = board.StatusByID(f.StatusID); !renamed {
			return filter, fault.Field("filter.card.status", "%v", err)
		}
	}
	f.Board, f.Status, f.StatusID = board.Name, repolist.Line(status.Name), status.ID
	filter.Card = &f
	return filter, nil
}

// offer is the way out for someone who named a board that is not there.
func offer(ctx context.Context, client *github.Client, repo string) string {
	boards, err := client.Boards(ctx, repo)
	if err != nil || len(boards) == 0 {
		return "Use the owner and the number from the board's address on GitHub."
	}
	var names []string
	for _, board := range boards[:min(len(boards), boardsNamed)] {
		names = append(names, board.Name+" "+strconv.Quote(board.Title))
	}
	return "Use one of " + strings.Join(names, ", ") + "."
}
