package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/github"
)

func cardCommands() *cobra.Command {
	var project, board string
	var anyone bool
	var remove []string
	show := command("show CARD", "Show an issue or pull request, by its number or address", func(c *call) (engine.Card, error) {
		return do(c, api.ReadCard, engine.ReadCard{CardRef: c.card(project), Anyone: anyone})
	}, showCard)
	show.Flags().BoolVar(&anyone, "anyone", false, "include what people who are not collaborators wrote")
	comment := command("comment CARD TEXT", "Comment on a card, without firing a trigger", func(c *call) (engine.Done, error) {
		return do(c, api.CommentOnCard, engine.CommentOnCard{CardRef: c.card(project), Text: c.args[1]})
	}, showDone)
	label := command("label CARD [LABEL...]", "Add and remove a card's labels, without firing a trigger", func(c *call) (engine.Done, error) {
		if len(c.args) == 1 && len(remove) == 0 {
			return engine.Done{}, usage("Name a label to add, or one to take off with --remove.")
		}
		return do(c, api.LabelCard, engine.LabelCard{CardRef: c.card(project), Add: c.args[1:], Remove: remove})
	}, showDone)
	label.Flags().StringArrayVar(&remove, "remove", nil, "take this `LABEL` off; may be repeated")
	move := command("move CARD STATUS", "Move a card to a status, without firing a trigger", func(c *call) (engine.Done, error) {
		return do(c, api.MoveCard, engine.MoveCard{CardRef: c.card(project), Status: c.args[1], Board: board})
	}, showDone)
	move.Flags().StringVar(&board, "board", "", "the board, as `OWNER/NUMBER`, if the card is on several")
	boards := command("boards [BOARD]", "List GitHub Projects boards with their statuses", func(c *call) ([]github.Board, error) {
		p, err := c.project(project)
		if err != nil {
			return nil, err
		}
		return do(c, api.ListBoards, engine.ListBoards{Project: p.ID, Board: c.optionalID()})
	}, showBoards)
	labels := command("labels", "List the repository's labels", func(c *call) ([]string, error) {
		p, err := c.project(project)
		if err != nil {
			return nil, err
		}
		return do(c, api.ListLabels, engine.Ref{ID: p.ID})
	}, func(p *printer, names []string) {
		table(p, names, "The repository has no labels.", "LABEL", func(name string) []string { return []string{name} })
	})
	commands := []*cobra.Command{show, comment, label, move, boards, labels}
	for _, cmd := range commands {
		projectFlag(cmd, &project)
	}
	return group("card", "Read and change issues and pull requests", commands...)
}

// card takes a bare number to be of the project that the user is in. If there is none, the engine decides or says why not.
func (c *call) card(project string) engine.CardRef {
	if project == "" && !strings.Contains(c.args[0], "/") {
		here, _ := c.project("")
		project = here.ID
	}
	return engine.CardRef{Card: c.args[0], Project: project}
}

func showCard(p *printer, card engine.Card) {
	var places []string
	for _, place := range card.Places {
		places = append(places, joined(" on ", place.Status, place.Board))
	}
	p.fields(
		field{"Address", card.URL}, field{"State", card.State}, field{"Branch", only(card.PullRequest, card.Branch)},
		field{"Labels", strings.Join(card.Labels, ", ")}, field{"Assignees", strings.Join(card.Assignees, ", ")},
		field{"Status", joined("\n", append(places, card.BoardProblem)...)},
	)
	p.gap()
	p.block("", card.Text)
}

func showBoards(p *printer, boards []github.Board) {
	const none = "Neither the repository, its owner nor you have a board. `switchboard card boards OWNER/NUMBER` shows someone else's."
	table(p, boards, none, "BOARD,TITLE,STATUSES", func(board github.Board) []string {
		var names []string
		for _, status := range board.Statuses {
			names = append(names, status.Name)
		}
		return []string{board.Name, board.Title, strings.Join(names, ", ")}
	})
}
