package slack

import (
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/chat"
	"switchboard/backend/session"
)

func TestACardNamesItsPullRequestOnce(t *testing.T) {
	s := session.Session{State: session.Finished, Title: "Fix it", Detail: "PR #7 merged", PullNumber: 7, PullURL: "https://github.com/acme/api/pull/7"}
	require.Equal(t, "*Finished* · <https://github.com/acme/api/pull/7|PR #7 merged>\nFix it", card(chat.Thread{}, s, "acme/api").Parts[0].Prose)
}
