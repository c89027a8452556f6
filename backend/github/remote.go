package github

import (
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/repository"
	"github.com/cli/go-gh/v2/pkg/ssh"

	"switchboard/backend/fault"
)

// Remote is a git remote.
type Remote struct {
	Name string
	URL  string
	// Resolved is git's remote.NAME.gh-resolved, which `gh repo set-default` writes.
	Resolved string
	// Host and Repo, as owner/name, are filled in by PickRemote.
	Host, Repo string
}

// PickRemote picks the repository that gh would use in a checkout with these remotes. Unlike gh it
// accepts github.com while signed out, so that the complaint is about signing in. Repo is not the one
// at URL if Resolved names another.
func PickRemote(remotes []Remote) (Remote, error) {
	if len(remotes) == 0 {
		return Remote{}, fault.New(fault.Invalid, "This repository has no remote. Add its GitHub repository with `git remote add origin URL`.")
	}
	rereadSettings()
	only := os.Getenv("GH_HOST")
	var usable []Remote
	for _, remote := range remotes {
		if remote.locate() && isKnown(remote.Host, only) {
			usable = append(usable, remote)
		}
	}
	switch {
	case len(usable) == 0 && only != "":
		return Remote{}, fault.New(fault.Invalid, "None of this repository’s remotes is on %s, which GH_HOST names. Add one with `git remote add`, or unset GH_HOST.", only)
	case len(usable) == 0:
		return Remote{}, fault.New(fault.Invalid, "None of this repository’s remotes is on GitHub. Add one with `git remote add`, or for GitHub Enterprise run `gh auth login --hostname HOST`.")
	}
	slices.SortStableFunc(usable, func(a, b Remote) int { return b.rank() - a.rank() })
	picked := usable[0]
	if named, err := repository.ParseWithHost(picked.Resolved, picked.Host); err == nil && repoName.MatchString(named.Owner+"/"+named.Name) {
		picked.Repo = named.Owner + "/" + named.Name
	}
	return picked, nil
}

func (r *Remote) rank() int {
	preferred := []string{"origin", "github", "upstream"}
	rank := slices.Index(preferred, strings.ToLower(r.Name))
	if r.Resolved != "" {
		rank += len(preferred) + 1
	}
	return rank
}

func isKnown(host, only string) bool {
	same := func(known string) bool { return auth.NormalizeHostname(known) == host }
	if only != "" {
		return same(only)
	}
	return host == publicHost || auth.IsTenancy(host) || slices.ContainsFunc(auth.KnownHosts(), same)
}

var (
	scpAddress = regexp.MustCompile(`^([^/:\\]+):/?([^/\\].*)$`)
	repoName   = regexp.MustCompile(`^\w[\w.-]*/\.*[\w-][\w.-]*$`)
)

// locate fills in Host and Repo, and reports whether URL has them.
func (r *Remote) locate() bool {
	address, err := url.Parse(scpAddress.ReplaceAllString(r.URL, "ssh://$1/$2"))
	// ssh would read a host that starts with a dash as an option.
	if err != nil || address.Hostname() == "" || strings.HasPrefix(address.Hostname(), "-") {
		return false
	}
	address.Scheme = strings.TrimPrefix(address.Scheme, "git+")
	// An ssh setting that sends github.com through a tunnel does not make it another host.
	if !isKnown(auth.NormalizeHostname(address.Hostname()), "") {
		address = ssh.NewTranslator().Translate(address)
	}
	r.Host = auth.NormalizeHostname(strings.TrimPrefix(address.Hostname(), "www."))
	r.Repo = strings.TrimSuffix(strings.Trim(address.Path, "/"), ".git")
	return repoName.MatchString(r.Repo)
}
