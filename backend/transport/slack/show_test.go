package slack

import (
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/chat"
	"switchboard/backend/session"
)

func TestACardNamesItsPullRequestOnce(t *testing.T) {
	s := session.Session{State: session.Finished, Title: "Fix it", Detail: "PR #7 merged", PullNumber: 7, PullURL: "https://github.com/acme/api/pull/7"}
	require.Equal(t, "*Finished* · <https://github.com/acme/api/pull/7|PR #7 merged>\nFix it", card(nil, chat.Thread{}, s, "acme/api").Parts[0].Prose)
}

func TestOnlyAWholeFolderIsHidden(t *testing.T) {
	v := veil{{"/root/code/api", "[api]"}, {"/root", "~"}}
	require.Equal(t, "[api]/a.go, `~/code/api-2` and ~. Not /opt/root or /root2", v.hide("/root/code/api/a.go, `/root/code/api-2` and /root. Not /opt/root or /root2"))
}
