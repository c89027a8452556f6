package github_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
	"switchboard/backend/github"
)

func pick(t *testing.T, remotes ...github.Remote) string {
	t.Helper()
	picked, err := github.PickRemote(remotes)
	require.NoError(t, err)
	return picked.Name + " " + picked.Host + " " + picked.Repo
}

var addresses = []string{
	"https://github.com/acme/api", "https://maintainer:made-up@www.GitHub.com/acme/api.git/", "git://github.com/acme/api.git",
	"git@github.com:acme/api.git", "github.com:/acme/api", "ssh://git@ssh.github.com:443/acme/api.git", "git+ssh://git@github.com/acme/api",
}

func TestEveryFormOfAddress(t *testing.T) {
	signedOut(t)
	for _, address := range addresses {
		require.Equal(t, "origin github.com acme/api", pick(t, github.Remote{Name: "origin", URL: address}), address)
	}
}

func TestRemotesRankAsInGh(t *testing.T) {
	settings := signedOut(t)
	remote := func(name string) github.Remote {
		return github.Remote{Name: name, URL: "https://github.com/" + name + "/api"}
	}
	other, origin, hub, upstream := remote("other"), remote("origin"), remote("github"), remote("upstream")
	require.Equal(t, "origin github.com origin/api", pick(t, other, origin))
	require.Equal(t, "github github.com github/api", pick(t, origin, hub))
	require.Equal(t, "upstream github.com upstream/api", pick(t, origin, hub, upstream))
	other.Resolved = "base"
	require.Equal(t, "other github.com other/api", pick(t, upstream, other))
	other.Resolved = "parent/api"
	require.Equal(t, "other github.com parent/api", pick(t, upstream, other))

	upstream.URL = "https://git.acme.test/team/api.git"
	require.Equal(t, "origin github.com origin/api", pick(t, origin, upstream))
	signIn(t, settings, "git.acme.test", "made-up")
	require.Equal(t, "upstream git.acme.test team/api", pick(t, origin, upstream))
	t.Setenv("GH_HOST", "github.com")
	require.Equal(t, "origin github.com origin/api", pick(t, origin, upstream))
	_, err := github.PickRemote([]github.Remote{upstream})
	requireFault(t, err, fault.Invalid, "GH_HOST")
}

func TestNoGitHubRemote(t *testing.T) {
	_, err := github.PickRemote(nil)
	requireFault(t, err, fault.Invalid, "git remote add origin")
	for _, address := range []string{"https://git.acme.test/acme/api", "/srv/acme/api", `C:\acme\api`, "https://github.com/acme", "https://github.com/acme/..", "ssh://-V/acme/api"} {
		_, err := github.PickRemote([]github.Remote{{Name: "origin", URL: address}})
		requireFault(t, err, fault.Invalid, "is on GitHub")
	}
}

func FuzzPickRemote(f *testing.F) {
	for _, address := range addresses {
		f.Add(address, "../..")
	}
	f.Setenv("PATH", "")
	f.Fuzz(func(t *testing.T, address, resolved string) {
		picked, err := github.PickRemote([]github.Remote{{URL: address, Resolved: resolved}})
		if err == nil {
			require.Equal(t, "repos/"+picked.Repo, github.RepoPath(picked.Repo))
			require.NotContains(t, strings.Split(picked.Repo, "/"), "..")
		}
	})
}
