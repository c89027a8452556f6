package worktree

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/git"
)

// Made lists the newest commits that were made in a checkout since a time. Those that only arrived there, by a
// pull or a reset, are other people's.
func Made(ctx context.Context, dir string, since time.Time) ([]string, error) {
	out, err := git.Run(ctx, dir, "log", "--walk-reflogs", "--max-count=200", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	var made []string
	for line := range strings.Lines(out) {
		sha, rest, _ := strings.Cut(line, " HEAD@{")
		when, what, _ := strings.Cut(rest, "} ")
		verb, detail, _ := strings.Cut(what, ": ")
		seconds, _ := strconv.ParseInt(when, 10, 64)
		merged := strings.HasPrefix(detail, "Merge made by")
		if seconds >= since.Unix() && (merged || makesCommit(verb)) {
			made = append(made, sha)
		}
	}
	return made, err
}

func makesCommit(verb string) bool {
	if strings.HasPrefix(verb, "commit") || verb == "cherry-pick" || verb == "revert" || verb == "am" {
		return true
	}
	_, step, _ := strings.Cut(verb, " (")
	return slices.Contains([]string{"pick)", "continue)", "squash)", "fixup)", "reword)"}, step)
}
