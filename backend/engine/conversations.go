package engine

import (
	"switchboard/backend/config"

	"context"
	"runtime"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
)

// Sessions lists sessions.
func (e *Engine) Sessions(_ context.Context, in ListSessions) (list store.List[session.Session], err error) {
	for _, state := range in.States {
		if !slices.Contains(state.Values(), state) {
			return list, fault.Field("states", "There is no state %q. Use queued, starting, working, needs-you, finished, failed or stopped.", state)
		}
	}
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return list, err
	}
	return e.store.Sessions(store.SessionFilter{ProjectID: projectID, States: in.States, Archived: in.Archived}, in.Page)
}

// Session returns a session with what its own view needs.
func (e *Engine) Session(_ context.Context, in Ref) (SessionDetail, error) {
	// One snapshot, so that a session which needs the user is never seen without its request.
	return store.Read(e.store, func(q store.Queries) (d SessionDetail, err error) {
		if d.Session, err = q.Session(in.ID); err != nil {
			return d, err
		}
		if d.Workspace, err = q.Workspace(d.WorkspaceID); err != nil {
			return d, err
		}
		if d.Requests, err = q.WaitingRequests(d.ID); err != nil {
			return d, err
		}
		if d.Attempts, err = q.Attempts(d.ID); err != nil {
			return d, err
		}
		d.Parked = d.State == session.NeedsYou && !slices.ContainsFunc(d.Attempts, func(a session.Attempt) bool { return a.EndedAt == 0 })
		if profile, err := q.Profile(d.Choices.Profile); err == nil && d.Resumable && d.Workspace.State == workspace.Ready && config.OnClaude(d.Choices.Model) {
			d.ResumeCommand = resumeCommand(runtime.GOOS, d.Path, profile.Dir, d.ConversationID)
		}
		return d, nil
	})
}

// resumeCommand is for sh and its like, or for PowerShell on Windows.
func resumeCommand(goos, dir, profileDir, conversationID string) string {
	escaped, then, set, after := `'\''`, " && ", "CLAUDE_CONFIG_DIR=", " "
	if goos == "windows" {
		escaped, then, set, after = "''", "; ", "$env:CLAUDE_CONFIG_DIR=", "; "
	}
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", escaped) + "'" }
	line := "cd " + quote(dir) + then
	if profileDir != "" {
		line += set + quote(profileDir) + after
	}
	return line + "claude --resume " + conversationID
}

// SearchSessions searches every session.
func (e *Engine) SearchSessions(_ context.Context, in Search) (store.List[session.Hit], error) {
	return e.store.Search(in.Query, in.Limit)
}

// Messages reads a run of a conversation.
func (e *Engine) Messages(_ context.Context, in ReadMessages) (store.Transcript, error) {
	s, err := e.store.Session(in.ID)
	if err != nil {
		return store.Transcript{}, err
	}
	return e.store.Messages(s.ID, in.Window)
}

// Message returns the whole of one message.
func (e *Engine) Message(_ context.Context, in ReadMessage) (session.Message, error) {
	s, err := e.store.Session(in.ID)
	if err != nil {
		return session.Message{}, err
	}
	return e.store.Message(s.ID, in.Seq)
}
