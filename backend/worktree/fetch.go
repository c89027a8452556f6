package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"switchboard/backend/git"
)

type fetched struct {
	began uint64
	sha   string
	err   error
}

var (
	// moments orders the calls of Fetch and the starts of transfers, without a clock.
	moments     atomic.Uint64
	lastFetched sync.Map
)

// Fetch returns the commit that the remote's branch is at, as of some moment after the call began, and
// moves the remote-tracking branch there. Callers that wait together share one transfer. A failure is a
// fault of kind Offline, NeedsUser, NotFound or Unavailable.
func Fetch(ctx context.Context, repo git.Repo, remote, branch string) (string, error) {
	return share(ctx, repo, remote, "refs/heads/"+branch)
}

// FetchPull is Fetch for the head of a pull request, which may be in a fork that cannot be reached.
func FetchPull(ctx context.Context, repo git.Repo, remote string, number int) (string, error) {
	return share(ctx, repo, remote, fmt.Sprintf("refs/pull/%d/head", number))
}

func share(ctx context.Context, repo git.Repo, remote, theirs string) (string, error) {
	asked := moments.Add(1)
	unlock, err := lock(ctx, "fetch", repo.CommonDir)
	if err != nil {
		return "", err
	}
	defer unlock()
	key := [3]string{repo.CommonDir, remote, theirs}
	value, _ := lastFetched.Load(key)
	if last, ok := value.(fetched); ok && last.began > asked {
		return last.sha, last.err
	}
	result := fetch(ctx, repo, remote, theirs)
	if ctx.Err() == nil {
		lastFetched.Store(key, result)
	}
	return result.sha, result.err
}

func fetch(ctx context.Context, repo git.Repo, remote, theirs string) fetched {
	name, isBranch := strings.CutPrefix(theirs, "refs/heads/")
	if isBranch {
		if err := repo.CheckBranch(ctx, name); err != nil {
			return fetched{err: err}
		}
	}
	// A ref of our own cannot be locked by the user's git or be in the way of a stale one.
	ref := fmt.Sprintf("refs/switchboard/fetched/%.8x", sha256.Sum256([]byte(remote+":"+name)))
	dropStaleLock(repo, ref)
	cmd, err := repo.Networked(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head",
		"--no-write-commit-graph", "--refmap=", "--negotiation-tip=refs/remotes/*", "--negotiation-tip=refs/switchboard/fetched/*",
		"--", remote, "+"+theirs+":"+ref)
	if err != nil {
		return fetched{err: err}
	}
	// Version 0 lists the refs in its first answer, where version 2 takes another round trip.
	// Over HTTP it ignores the tips above, and would take one more for offering the user's unpushed commits one by one.
	cmd.Config = append(cmd.Config, "protocol.version=0", "fetch.negotiationAlgorithm=skipping")
	result := fetched{began: moments.Add(1)}
	if result.err = git.NetworkFault(cmd.Run(ctx), "fetch "+name+" from "+remote); result.err != nil {
		return result
	}
	if result.sha, result.err = git.Run(ctx, repo.Dir, "rev-parse", "--verify", ref); result.err == nil && isBranch {
		track(ctx, repo, remote, name, result.sha)
	}
	return result
}

// track is a courtesy to whoever compares with origin/main, so the user's git holding the ref is no failure.
func track(ctx context.Context, repo git.Repo, remote, branch, sha string) {
	_, _ = git.Run(ctx, repo.Dir, "update-ref", "--no-deref", "-m", "switchboard", "refs/remotes/"+remote+"/"+branch, sha)
}

// dropStaleLock removes what a killed git left on a ref that only the caller writes.
func dropStaleLock(repo git.Repo, ref string) {
	_ = os.Remove(filepath.Join(repo.CommonDir, ref+".lock"))
}
