package git

import (
	"context"
	"errors"
	"net/url"
	"regexp"

	"switchboard/backend/fault"
)

// Networked returns a command that may talk to the repository's remotes. It gives up on a stalled
// transfer, and asks gh for a login after the user's own credential helpers.
func (r Repo) Networked(ctx context.Context, args ...string) (Command, error) {
	remotes, err := r.Remotes(ctx)
	return reaching(remotes, r.Dir, args), err
}

// Reaching is Networked for a folder that does not have the address as a remote yet.
func Reaching(address, dir string, args ...string) Command {
	return reaching([]Remote{{URL: address}}, dir, args)
}

func reaching(remotes []Remote, dir string, args []string) Command {
	config := []string{"http.lowSpeedLimit=1", "http.lowSpeedTime=60"}
	for _, remote := range remotes {
		// Only these hosts: gh gives GH_ENTERPRISE_TOKEN to any host that asks, and a submodule can name any.
		if u, err := url.Parse(remote.URL); err == nil && u.Scheme == "https" {
			config = append(config, "credential.https://"+u.Host+".helper=!gh auth git-credential")
		}
	}
	return Command{Dir: dir, Args: args, Config: config, Timeout: Slow}
}

// An address can hold a password, and words that look like a cause.
var (
	userInfo = regexp.MustCompile(`://[^/@\s]+@`)
	address  = regexp.MustCompile(`\w+://\S+`)
)

// The first match wins: ssh ends every failure, an unplugged cable too, with advice on access rights.
var networkFailures = []struct {
	kind    fault.Kind
	pattern *regexp.Regexp
	words   string
}{
	{fault.NotFound, regexp.MustCompile(`couldn't find remote ref`),
		"it has no such branch. Check the branch's name"},
	{fault.Unavailable, regexp.MustCompile(`(returned error:|HTTP) (5\d\d|429|408)`),
		"it is having trouble. Try again in a while"},
	{fault.Offline, regexp.MustCompile(`(?i)could not resolve|failed to connect|couldn't connect|connection (refused|reset|closed)|timed out|is unreachable|no route to host|empty reply|too slow|(recv|send) failure|SSL_ERROR_SYSCALL|non-properly terminated`),
		"it could not be reached. Check your connection"},
	{fault.NeedsUser, regexp.MustCompile(`(?i)authentication failed|could not read (username|password)|permission denied|permission to .* denied|repository .*not found|(returned error:|HTTP) 40[134]|host key verification|certificate|does not appear to be a git repository|access rights`),
		"git is not signed in or has no access. Run `gh auth login`, and check that `git fetch` works in the project's folder"},
}

// NetworkFault sorts the failure of a Networked command into Offline, NeedsUser, NotFound and
// Unavailable. doing completes "Could not …", as in "fetch main from origin".
func NetworkFault(err error, doing string) error {
	failed, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	reason := Redact(failed.Reason)
	cause := address.ReplaceAllString(reason, "")
	for _, failure := range networkFailures {
		if failure.pattern.MatchString(cause) {
			return fault.New(failure.kind, "Could not %s: %s. git said: %s", doing, failure.words, reason)
		}
	}
	return fault.New(fault.Unavailable, "Could not %s. Try again. git said: %s", doing, reason)
}

// Redact removes the logins from the addresses in text.
func Redact(text string) string { return userInfo.ReplaceAllString(text, "://") }
