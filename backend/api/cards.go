package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/op"
)

// Cards are a project's issues and pull requests. An agent's program asks its user before it calls an operation
// that is no query. Nothing asks for a chat user, and the handlers refuse a token that lacks the user's rights.
var (
	ReadCard = declare(op.Spec{
		Name: "cards.read", Tool: "read_card", Grant: op.Read, Query: true, Not: []op.Surface{op.Chat},
		Summary: "Reads an issue or pull request: its labels, statuses, text and collaborators' comments.",
	}, (*engine.Engine).ReadCard)
	CommentOnCard = declare(op.Spec{
		Name: "cards.comment", Tool: "comment_on_card", Grant: op.Propose, Not: []op.Surface{op.Chat},
		Summary: "Comments on an issue or pull request on GitHub, as the user. It fires no trigger.",
	}, (*engine.Engine).CommentOnCard)
	LabelCard = declare(op.Spec{
		Name: "cards.label", Tool: "label_card", Grant: op.Propose, Not: []op.Surface{op.Chat},
		Summary: "Adds and removes labels of an issue or pull request on GitHub, as the user. It fires no trigger.",
	}, (*engine.Engine).LabelCard)
	MoveCard = declare(op.Spec{
		Name: "cards.move", Tool: "move_card", Grant: op.Propose, Not: []op.Surface{op.Chat},
		Summary: "Moves an issue or pull request to a status on a GitHub Projects board, as the user. It fires no trigger.",
	}, (*engine.Engine).MoveCard)
	ListBoards = declare(op.Spec{
		Name: "cards.boards", Tool: "list_boards", Grant: op.Read, Query: true, Not: []op.Surface{op.Chat},
		Summary: "Lists GitHub Projects boards with their statuses.",
	}, (*engine.Engine).Boards)
	ListLabels = declare(op.Spec{
		Name: "cards.labels", Tool: "list_labels", Grant: op.Read, Query: true, Not: []op.Surface{op.Chat},
		Summary: "Lists the labels of a project's repository.",
	}, (*engine.Engine).RepoLabels)
)
