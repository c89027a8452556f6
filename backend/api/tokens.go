package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// Tokens. They are the user's alone, so that no token can make another or widen itself.
var (
	Self = declare(op.Spec{
		Name: "app.self", Summary: "Says who the caller is taken for, and which grants it holds.",
		Grant: op.Anyone, Query: true, Topics: []feed.Topic{feed.Tokens, feed.Config},
	}, (*engine.Engine).Self)
	ListTokens = declare(op.Spec{
		Name: "tokens.list", Summary: "Lists tokens, without their secrets.",
		Grant: op.Manage, UserOnly: true, Query: true, Topics: []feed.Topic{feed.Tokens},
	}, (*engine.Engine).Tokens)
	CreateToken = declare(op.Spec{
		Name: "tokens.create", Summary: "Makes a token, and gives its secret this once.", Grant: op.Manage, UserOnly: true,
	}, (*engine.Engine).CreateToken)
	GrantToken = declare(op.Spec{
		Name: "tokens.grant", Summary: "Replaces a token's grants.", Grant: op.Manage, UserOnly: true,
	}, (*engine.Engine).GrantToken)
	RevokeToken = declare(op.Spec{
		Name: "tokens.revoke", Summary: "Revokes a token, and ends its open streams.", Grant: op.Manage, UserOnly: true,
	}, (*engine.Engine).RevokeToken)
)
