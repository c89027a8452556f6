package engine_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

func TestAProjectFollowsItsFolder(t *testing.T) {
	w := newWorld(t)
	s := w.finished("Begin")
	w.write(filepath.Join(s.Path, "work"), "kept")
	moved := filepath.Join(w.Sandbox.Dir, "moved")
	require.NoError(t, os.Rename(w.Checkout, moved))
	require.Contains(t, refused(w, api.ListChanges, engine.Ref{ID: s.ID}).Message, "project edit --path")

	require.Equal(t, moved, do(w, api.UpdateProject, engine.UpdateProject{ID: "api", Path: &moved}).Path)
	w.send(s.ID, "More")
	require.Equal(t, "1 file", w.reaches(s.ID, session.Finished).Detail)
	do(w, api.ArchiveSession, engine.Ref{ID: s.ID})
	require.NoDirExists(t, s.Path)
}

func TestAProjectFollowsItsDefaultBranch(t *testing.T) {
	w := newWorld(t)
	w.Repo.SetDefaultBranch("trunk")
	do(w, api.RepoFacts, engine.Ref{ID: "api"})
	require.Equal(t, "trunk", w.finished("With a checkout that has not heard").Workspace.Base)

	w.Repo.SetDefaultBranch("next")
	w.git(w.Checkout, "fetch")
	w.git(w.Checkout, "remote", "set-head", "origin", "next")
	require.Equal(t, "next", w.finished("With one that has").Workspace.Base)
}

func TestAHeldSessionLooksAtTheProjectFolderAgain(t *testing.T) {
	w := newWorld(t)
	w.Model.On("Work on", fakemodel.Hang())
	tr := w.onIssues(func(d *trigger.Draft) { d.Choices.Workspace = workspace.Folder })
	w.GitHub.FailNext(1, 502, fakegithub.PathEnds("/issues/1"))
	w.label("One")
	w.check(tr)
	id := w.events(tr, started)[0].SessionID
	w.held(id, "waiting for")
	w.write(filepath.Join(w.Checkout, "mine"), "unsaved")
	w.clock.sleep(time.Minute)
	w.held(id, "uncommitted changes")

	do(w, api.PauseTrigger, engine.Ref{ID: tr.ID})
	do(w, api.StartEvent, engine.Ref{ID: w.events(tr, skipped)[0].ID})
	id = w.events(tr, started)[0].SessionID
	w.reaches(id, session.Working)
	w.quit()
	w.git(w.Checkout, "switch", "-c", "topic")
	w.open()
	w.held(id, "not on main")
}
