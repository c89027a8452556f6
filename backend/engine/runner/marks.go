package runner

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

var (
	merges = regexp.MustCompile(`\bgh\s+(pr\s+merge|api\b.*/merge)\b`)
	// reads is how GitHub's MCP server names the tools that change nothing.
	reads = regexp.MustCompile(`^(get|list|search)_|_read$`)
)

// mark notes what a call may have changed outside, for the loop breaker.
func (r *run) mark(tx *store.Tx, call agent.Call) error {
	s, err := tx.AnySession(r.id)
	if err != nil {
		return err
	}
	var marks []string
	if tool, ok := strings.CutPrefix(call.Tool, "mcp__"); ok {
		server, name, _ := strings.Cut(tool, "__")
		marks = append(marks, store.ServerMark(server))
		// The agent may know the server that it was started for by another name.
		if start, err := tx.Start(s.StartID); err == nil && start.Frozen.Filter.MCP != nil {
			marks = append(marks, store.ServerMark(start.Frozen.Filter.MCP.Server))
		}
		if strings.Contains(strings.ToLower(server), "github") && !reads.MatchString(name) {
			marks = append(marks, store.GitHubMark)
		}
	}
	if call.Kind == agent.CallRun {
		marks = append(marks, store.CommandMarks(call.Target)...)
	}
	if call.Kind == agent.CallRun && merges.MatchString(call.Target) {
		marks = append(marks, store.MergeMark(s.ProjectID))
	}
	for i := 0; err == nil && i < len(marks); i++ {
		err = tx.Mark(s.StartID, marks[i])
	}
	return err
}

// markCommits notes the commits that the session has made. It runs after each command, because CI may fail on
// one while the session still works. Failing to read them fails nothing.
func (r *run) markCommits(ctx context.Context) error {
	w, err := r.Store.Workspace(r.workspaceID)
	if err != nil {
		return err
	}
	var since time.Time
	if w.Kind == workspace.Folder {
		since = w.CreatedAt.Time()
	}
	made, _ := worktree.Made(ctx, w.Path, since)
	if made = slices.DeleteFunc(made, func(sha string) bool { return r.marked[sha] }); len(made) == 0 {
		return nil
	}
	return r.Store.Jot(func(tx *store.Tx) error {
		s, err := tx.AnySession(r.id)
		for i := 0; err == nil && i < len(made); i++ {
			r.marked[made[i]], err = true, tx.Mark(s.StartID, store.CommitMark(made[i]))
		}
		return err
	})
}
