package engine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/testkit/fakegithub"
)

func TestOnlyWhoIsAskedOrIsTheUserWritesToACard(t *testing.T) {
	w := emptyWorld(t)
	w.GitHub.SetClock(w.clock)
	e, err := engine.Open(t.Context(), engine.Options{Home: w.Home, Clock: w.clock, Transport: w.GitHub.Transport()})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, e.Close()) })
	caller, user := api.Table.Bind(e), principal.With(t.Context(), principal.User)
	_, err = api.AddProject.Call(user, caller, engine.AddProject{Path: w.Checkout})
	require.NoError(t, err)
	for name, grants := range map[string][]op.Grant{"proposes": {op.Read, op.Propose}, "manages": {op.Propose, op.Manage}} {
		_, err = api.CreateToken.Call(user, caller, engine.CreateToken{Name: name, Grants: grants})
		require.NoError(t, err)
	}
	w.Repo.OpenIssue(fakegithub.Issue{Title: "Card"})

	for _, surface := range []op.Surface{op.HTTP, op.MCP, op.Chat} {
		ctx := op.Via(principal.With(t.Context(), principal.Token("proposes")), surface)
		_, commenting := api.CommentOnCard.Call(ctx, caller, engine.CommentOnCard{CardRef: cardOne, Text: "Hello"})
		_, labelling := api.LabelCard.Call(ctx, caller, engine.LabelCard{CardRef: cardOne, Add: []string{"bug"}})
		_, moving := api.MoveCard.Call(ctx, caller, engine.MoveCard{CardRef: cardOne, Status: "Done"})
		for _, err := range []error{commenting, labelling, moving} {
			require.True(t, fault.Is(err, fault.Forbidden), "%s: %v", surface, err)
		}
	}
	for _, who := range []principal.Principal{principal.Agent, principal.Token("manages")} {
		w.clock.sleep(2 * time.Second)
		_, err = api.CommentOnCard.Call(op.Via(principal.With(t.Context(), who), op.MCP), caller, engine.CommentOnCard{CardRef: cardOne, Text: string(who)})
		require.NoError(t, err)
	}
	require.Equal(t, []string{"agent", "token:manages"}, w.Repo.Comments(1))
}
