package engine_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/approval"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
)

func (w *world) finished(prompt string) engine.SessionDetail {
	w.t.Helper()
	w.Model.On(prompt)
	return w.reaches(w.start(prompt), session.Finished)
}

func TestAWorktreeIsReadyAndIsRebuiltUnderItsSession(t *testing.T) {
	w := newWorld(t)
	w.Repo.Commit("main", map[string]string{".gitignore": "*.env\ninstalled\n", ".worktreeinclude": "*.env\n"})
	w.git(w.Checkout, "pull")
	w.write(filepath.Join(w.Checkout, "秘密.env"), "KEY=1")
	do(w, api.UpdateProject, engine.UpdateProject{ID: "api", Commands: &project.Commands{Install: "echo x >> installed", Test: "echo no; exit 1"}})
	s := w.finished("Begin")
	w.send(s.ID, "More")
	w.reaches(s.ID, session.Finished)
	require.Equal(t, "x\n", w.read(s.Path, "installed"))
	result := do(w, api.RunCommand, engine.RunCommand{ID: s.ID, Command: project.Test})
	require.True(t, result.Failed)
	require.Contains(t, result.Output, "no")

	require.NoError(t, os.RemoveAll(s.Path))
	w.send(s.ID, "And more")
	w.reaches(s.ID, session.Finished)
	require.Equal(t, "KEY=1", w.read(s.Path, "秘密.env"))
	require.Equal(t, "x\n", w.read(s.Path, "installed"))

	// With the agent's edits in it, an install could run them unasked.
	w.write(filepath.Join(s.Path, "package.json"), "{}")
	do(w, api.RemoveWorktree, engine.RemoveWorktree{ID: s.ID, Force: true})
	w.send(s.ID, "Once more")
	w.reaches(s.ID, session.Finished)
	require.NoFileExists(t, filepath.Join(s.Path, "installed"))
	require.Contains(t, w.said(s.ID), "nothing is installed")
}

func TestAPullRequestThatWasOpenedByOtherMeansIsFound(t *testing.T) {
	w := newWorld(t)
	s := w.finished("Begin")
	w.write(filepath.Join(s.Path, "fix.txt"), "fixed")
	do(w, api.Commit, engine.Commit{ID: s.ID, Message: "Fix"})
	require.Equal(t, "1 file", w.reaches(s.ID, session.Finished).Detail)

	w.Model.On("Publish", fakemodel.Bash("git push origin HEAD && gh api repos/acme/api/pulls -f title=Fix -f base=main -f head="+s.Branch))
	w.send(s.ID, "Publish")
	w.reaches(s.ID, session.NeedsYou)
	w.allow(s.ID)
	require.Equal(t, "PR #1", w.reaches(s.ID, session.Finished).Detail)
}

func TestWorkOnAnUpstreamIsPushedToTheUsersFork(t *testing.T) {
	w := newWorld(t)
	fork := w.GitHub.AddRepo("maintainer/api")
	w.git(w.Checkout, "remote", "rename", "origin", "upstream")
	w.git(w.Checkout, "remote", "add", "origin", fork.URL())
	s := w.finished("Begin")
	require.Equal(t, w.Repo.Head("main"), s.Workspace.BaseSHA)
	w.write(filepath.Join(s.Path, "fix.txt"), "fixed")
	do(w, api.Commit, engine.Commit{ID: s.ID, Message: "Fix"})
	do(w, api.Push, engine.Ref{ID: s.ID})
	require.NotEmpty(t, fork.Head(s.Branch))
	require.Empty(t, w.Repo.Head(s.Branch))
}

func TestNoWayOfRemovingAWorktreeLosesWork(t *testing.T) {
	w := newWorld(t)
	s := w.finished("Begin")
	ref := engine.Ref{ID: s.ID}
	work := filepath.Join(s.Path, "untracked.txt")
	require.Positive(t, do(w, api.ListWorktrees, engine.ListWorktrees{}).Items[0].Bytes)
	w.write(work, "")
	require.Equal(t, fault.Confirm, refused(w, api.RemoveWorktree, engine.RemoveWorktree{ID: s.ID}).Kind)

	for name, way := range map[string]struct{ remove, restore func() }{
		"remove": {
			func() { do(w, api.RemoveWorktree, engine.RemoveWorktree{ID: s.ID, Force: true}) },
			func() { do(w, api.RestoreWorktree, ref) },
		},
		"archive": {
			func() { do(w, api.ArchiveSession, ref); require.Empty(t, w.sessions()) },
			func() { do(w, api.RestoreSession, ref) },
		},
		"delete": {
			func() {
				do(w, api.DeleteSession, ref)
				require.Equal(t, fault.NotFound, refused(w, api.GetSession, ref).Kind)
			},
			func() { do(w, api.RestoreSession, ref) },
		},
		"age": {
			func() {
				do(w, api.CleanWorktrees, engine.CleanWorktrees{Days: 1})
				require.FileExists(t, work)
				w.clock.sleep(25 * time.Hour)
				do(w, api.CleanWorktrees, engine.CleanWorktrees{Days: 1})
			},
			func() { w.send(s.ID, "More"); w.reaches(s.ID, session.Finished) },
		},
	} {
		w.write(work, name)
		way.remove()
		require.NoDirExists(t, s.Path, name)
		way.restore()
		require.Equal(t, name, w.read(work))
		require.Len(t, w.sessions(), 1)
	}
}

func TestAPullRequestIsOpenedOnceAndUnapprovedHooksDoNotRun(t *testing.T) {
	w := newWorld(t)
	ran := filepath.Join(w.Sandbox.Dir, "hook-ran")
	w.write(filepath.Join(w.Checkout, ".git/hooks/pre-commit"), "#!/bin/sh\ntouch '"+ran+"'\n")
	s := w.finished("Begin")
	propose := engine.OpenPullRequest{ID: s.ID, Title: "A fix", Body: "Why."}
	require.Contains(t, refused(w, api.OpenPullRequest, propose).Message, "nothing to propose")

	w.write(filepath.Join(s.Path, "fix.txt"), "fixed\n")
	require.Contains(t, do(w, api.ReadPatch, engine.ReadPatch{ID: s.ID, Path: "fix.txt"}).Text, "+fixed")
	require.Contains(t, do(w, api.OpenPullRequest, propose).Message, "git hooks did not run")
	do(w, api.OpenPullRequest, propose)
	require.NoFileExists(t, ran)
	require.Len(t, w.Repo.Pulls(), 1)
	require.Equal(t, w.git(s.Path, "rev-parse", "HEAD"), w.Repo.Head(s.Branch))
	require.Equal(t, "PR #1", w.reaches(s.ID, session.Finished).Detail)

	w.approve(s.ID, approval.GroupHooks)
	w.write(filepath.Join(s.Path, "fix.txt"), "better\n")
	do(w, api.Commit, engine.Commit{ID: s.ID, Message: "Better"})
	require.FileExists(t, ran)
}

func (w *world) approve(id string, name approval.GroupName) {
	in := engine.Approve{ReviewContent: engine.ReviewContent{Session: id}, Group: name, Digest: "something else"}
	require.Equal(w.t, fault.Conflict, refused(w, api.Approve, in).Kind)
	for _, group := range do(w, api.ReviewContent, in.ReviewContent) {
		if group.Name == name {
			in.Digest = group.Digest
		}
	}
	do(w, api.Approve, in)
}

func TestARepositorysSettingsRunOnlyAsApproved(t *testing.T) {
	w := newWorld(t)
	w.Repo.Commit("main", map[string]string{
		".claude/settings.json": `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"sh hook.sh"}]}]}}`,
		"hook.sh":               "echo ran >> log",
	})
	s := w.finished("Begin")
	require.True(t, s.Unapproved)
	require.Contains(t, w.said(s.ID), "without this repository's own agent settings")
	require.NoFileExists(t, filepath.Join(s.Path, "log"))

	w.approve(s.ID, approval.GroupAgent)
	w.Model.On("More", fakemodel.Say("Fine."))
	w.send(s.ID, "More")
	require.False(t, w.reaches(s.ID, session.Finished).Unapproved)
	require.Equal(t, "ran\n", w.read(s.Path, "log"))

	w.write(filepath.Join(s.Path, "hook.sh"), "echo edited >> log")
	w.send(s.ID, "More")
	require.True(t, w.reaches(s.ID, session.Finished).Unapproved)
	require.Equal(t, "ran\n", w.read(s.Path, "log"))
}
