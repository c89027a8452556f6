package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/stage"
)

const acmeAPI = "acme/api"

func (w *world) repoUntil(holds func(engine.Onboarded) bool) engine.Onboarded {
	w.t.Helper()
	return stage.Await(w.t, w.Stage, api.GetRepo, engine.RepoRef{Repo: acmeAPI}, holds)
}

// repoSettles waits until nothing is left to do, and wants a state.
func (w *world) repoSettles(state resident.RepoState) engine.Onboarded {
	w.t.Helper()
	r := w.repoUntil(func(r engine.Onboarded) bool { return !r.Busy })
	require.Equal(w.t, state, r.State, "%s %+v", r.Reason, r.Residents)
	return r
}

func (w *world) onboard(settings engine.RepoSettings) engine.Onboarded {
	w.t.Helper()
	return do(w, api.OnboardRepo, engine.Onboard{Repo: acmeAPI, RepoSettings: settings})
}

func (w *world) reconfigure(settings engine.RepoSettings) engine.Onboarded {
	w.t.Helper()
	return do(w, api.ReconfigureRepo, engine.ReconfigureRepo{Repo: acmeAPI, RepoSettings: settings})
}

func (w *world) residentAt(sha string) resident.Resident {
	w.t.Helper()
	return w.repoUntil(func(r engine.Onboarded) bool {
		return r.Residents[0].State == resident.Warm && r.Residents[0].SHA == sha
	}).Residents[0]
}

func (w *world) disappears(path string) {
	w.t.Helper()
	require.Eventually(w.t, func() bool { _, err := os.Stat(path); return err != nil }, stage.Patience, 5*time.Millisecond)
}

func TestAResidentThatWasWorkedInIsMadeAfresh(t *testing.T) {
	w := newWorld(t)
	w.onboard(engine.RepoSettings{})
	w.write(filepath.Join(w.repoSettles(resident.RepoWarm).Residents[0].Path, "stray"), "")
	s := w.finished("After it")
	require.Contains(t, s.Binding, "was edited")
	require.NoFileExists(t, filepath.Join(s.Path, "stray"))
}

func TestSessionsTakeResidentsAndNeverShareOne(t *testing.T) {
	w := newWorld(t)
	w.Repo.Commit("main", map[string]string{".gitignore": "*.env\ninstalls\n", ".worktreeinclude": "*.env\n", "deps.lock": "1"})
	w.write(filepath.Join(w.Checkout, "a.env"), "old")
	gate := filepath.Join(w.Sandbox.Dir, "open")
	w.write(gate, "")
	install := fmt.Sprintf("until [ -e '%s' ]; do sleep 0.05; done; ps -o nice= -p $$; test -e a.env && cat deps.lock >> installs", gate)
	w.onboard(engine.RepoSettings{Install: &install, Test: new("echo dirt > dirt; cat a.env installs"), WarmResidents: new(2)})
	warm := w.repoSettles(resident.RepoWarm).Residents
	w.notified("acme/api is warm")

	// No install can end now, so a session that finishes ran none.
	require.NoError(t, os.Remove(gate))
	w.write(filepath.Join(w.Checkout, "a.env"), "new")
	sha := w.Repo.Commit("main", map[string]string{"newest.txt": "yes"})
	w.Model.On("Together")
	ids := []string{w.start("Together 1"), w.start("Together 2")}
	var paths []string
	for _, id := range ids {
		s := w.reaches(id, session.Finished)
		require.Equal(t, "resident · acme/api · main@"+sha[:7], s.Binding)
		require.Equal(t, "1 new yes", w.read(s.Path, "installs")+" "+w.read(s.Path, "a.env")+" "+w.read(s.Path, "newest.txt"))
		require.Equal(t, "## "+s.Branch, w.git(s.Path, "status", "--porcelain", "--branch"))
		paths = append(paths, s.Path)
	}
	require.ElementsMatch(t, []string{warm[0].Path, warm[1].Path}, paths)

	third := w.start("Together 3")
	cold := w.until(third, func(s engine.SessionDetail) bool { return s.Binding != "" })
	require.Contains(t, cold.Binding, "cold · no resident is free", "a half-warm one is not taken")
	w.write(gate, "")
	w.reaches(third, session.Finished)
	for _, r := range w.repoSettles(resident.RepoWarm).Residents {
		niceness, err := strconv.Atoi(strings.TrimSpace(r.Log[2]))
		require.NoError(t, err)
		require.GreaterOrEqual(t, niceness, 10, "a replacement warms at low priority")
		require.NotContains(t, append(paths, cold.Path), r.Path)
		require.Len(t, do(w, api.RepoWorkload, engine.ResidentRef{Repo: acmeAPI, Resident: r.Number}).Worktrees, 1)
	}

	lowered := w.reconfigure(engine.RepoSettings{WarmResidents: new(1)})
	require.Equal(t, resident.Retained, lowered.Residents[1].State)
	run := do(w, api.TestRepo, engine.ResidentRef{Repo: acmeAPI})
	require.Equal(t, "new1", run.Output)
	w.disappears(lowered.Residents[0].Path)
	w.repoSettles(resident.RepoWarm)
	w.Repo.Commit("main", map[string]string{"deps.lock": "2"})
	relocked := w.finished("After the lock file changed")
	require.NoFileExists(t, filepath.Join(relocked.Path, "dirt"))
	require.True(t, strings.HasSuffix(w.read(relocked.Path, "installs"), "2"))

	last := w.repoSettles(resident.RepoWarm).Residents[0].Path
	w.write(filepath.Join(paths[0], "work.txt"), "mine")
	require.NotEmpty(t, do(w, api.OffboardRepo, engine.Offboard{Repo: acmeAPI, DryRun: true}).Steps)
	require.DirExists(t, last)
	do(w, api.OffboardRepo, engine.Offboard{Repo: acmeAPI})
	require.NoDirExists(t, last)
	require.Equal(t, 5, strings.Count(w.git(w.Checkout, "worktree", "list", "--porcelain"), "worktree "), "the checkout and four sessions")
	do(w, api.RemoveWorktree, engine.RemoveWorktree{ID: ids[0], Force: true})
	do(w, api.RestoreWorktree, engine.Ref{ID: ids[0]})
	require.Equal(t, "mine", w.read(paths[0], "work.txt"))
}

func TestAResidentFollowsItsRefAndMendsItself(t *testing.T) {
	w := newWorld(t)
	w.set(func(s *config.Settings) { s.CheckSeconds, s.BusyCheckSeconds = 1, 1 })
	missing := w.onboard(engine.RepoSettings{Ref: "release/1", Install: new("cat deps.lock")})
	require.Equal(t, resident.RepoFailed, missing.State)
	require.Contains(t, missing.Reason, `no branch "release/1"`)

	w.Repo.Commit("release/2", map[string]string{"a.txt": "a"})
	w.reconfigure(engine.RepoSettings{Ref: "release/2"})
	failed := w.repoSettles(resident.RepoFailed)
	require.Contains(t, failed.Reason, "`cat deps.lock` failed")
	require.Contains(t, strings.Join(failed.Residents[0].Log, "\n"), "No such file")
	w.notified("could not be made ready")

	first := w.residentAt(w.Repo.Commit("release/2", map[string]string{"deps.lock": "1"}))
	moved := w.residentAt(w.Repo.Commit("release/2", map[string]string{"a.txt": "b"}))
	require.Equal(t, first.WarmedAt, moved.WarmedAt, "nothing was installed")
	require.Equal(t, "b", w.read(first.Path, "a.txt"))
	w.Repo.Commit("main", map[string]string{"deps.lock": "of another branch"})
	sha := w.Repo.Commit("release/2", map[string]string{"deps.lock": "two"})
	relocked := w.residentAt(sha)
	require.Contains(t, relocked.Log, "two")
	require.Eventually(t, func() bool {
		return slices.ContainsFunc(w.GitHub.Requests(), func(r fakegithub.Request) bool { return strings.Contains(r.Path, "/branches/") && r.Status == 304 })
	}, stage.Patience, 20*time.Millisecond)

	require.NoError(t, os.RemoveAll(relocked.Path))
	again := w.repoSettles(resident.RepoWarm).Residents[0]
	require.NotEqual(t, relocked.Path, again.Path)
	require.Equal(t, "resident · acme/api · release/2@"+sha[:7], w.finished("On the registered ref").Binding)

	w.reconfigure(engine.RepoSettings{Install: new("tail -f /dev/null"), InstallSeconds: new(1)})
	require.Contains(t, w.repoSettles(resident.RepoFailed).Reason, "took too long")
	do(w, api.RemoveProject, engine.Ref{ID: w.project.ID})
	require.Equal(t, 1, strings.Count(w.git(w.Checkout, "worktree", "list", "--porcelain"), "worktree "))
}

func TestResidentsGiveWayToAFullDiskAndRecover(t *testing.T) {
	w := newWorld(t)
	w.set(func(s *config.Settings) { s.MinFreeMB = 100_000_000 })
	w.Repo.Commit("main", map[string]string{".gitignore": "huge\n"})
	// A file with a hole has a size and takes no space.
	const huge = "dd if=/dev/null of=huge bs=1048576 seek=8000000"
	full := w.onboard(engine.RepoSettings{Install: new(huge)})
	require.Equal(t, resident.RepoDegraded, full.State)
	require.Contains(t, full.Reason, "disk-full: ")

	w.set(func(s *config.Settings) { s.MinFreeMB = 1 })
	warm := w.repoSettles(resident.RepoWarm).Residents[0]
	require.Contains(t, w.finished("Under pressure").Binding, "cold · disk-pressure")
	require.Equal(t, warm.Path, w.repoSettles(resident.RepoWarm).Residents[0].Path)

	do(w, api.RebuildRepo, engine.Rebuild{ResidentRef: engine.ResidentRef{Repo: acmeAPI}})
	w.repoSettles(resident.RepoWarm)
}

func TestAKillWhileWarmingLeavesNoInstallRunning(t *testing.T) {
	w := binaryWorld(t)
	pidFile := filepath.Join(w.Sandbox.Dir, "pid")
	// The first install leaves its process group, as a daemon does, so that only the next engine can find it.
	install := fmt.Sprintf(`test -e '%[1]s' && exit; python3 -c 'import os, signal; os.setsid(); open("%[1]s.new", "w").write(str(os.getpid())); `+
		`os.rename("%[1]s.new", "%[1]s"); signal.pause()' & wait`, pidFile)
	w.onboard(engine.RepoSettings{Install: &install})
	w.appears(pidFile)
	pid, err := strconv.ParseInt(w.read(pidFile), 10, 32)
	require.NoError(t, err)
	orphan, err := process.NewProcess(int32(pid))
	require.NoError(t, err)
	half := w.repoUntil(func(r engine.Onboarded) bool { return len(r.Residents[0].Log) > 1 }).Residents[0]
	require.Equal(t, resident.Warming, half.State)

	w.crash()
	require.NotEqual(t, half.Path, w.repoSettles(resident.RepoWarm).Residents[0].Path)
	w.disappears(half.Path)
	status, err := orphan.Status()
	require.True(t, err != nil || slices.Contains(status, process.Zombie), "the install is still there: %v", status)
}

func TestAKillWhileClaimingRepeatsSafely(t *testing.T) {
	w := binaryWorld(t)
	w.Repo.Commit("main", map[string]string{".gitignore": "installed\n"})
	w.onboard(engine.RepoSettings{Install: new("echo x >> installed")})
	warm := w.repoSettles(resident.RepoWarm).Residents[0]
	script, reached := w.trap()
	w.wrap("git", fmt.Sprintf("case \"$*\" in *'read-tree -m'*) %s;; esac", script))
	w.Repo.Commit("main", map[string]string{"newest.txt": "yes"})
	w.Model.On("Interrupted")
	id := w.start("Interrupted")
	reached()
	w.crash()
	s := w.reaches(id, session.Finished)
	require.Equal(t, warm.Path, s.Path)
	require.Equal(t, "yes x\n", w.read(s.Path, "newest.txt")+" "+w.read(s.Path, "installed"))
	require.Contains(t, s.Binding, "cold · ")
	require.NotEqual(t, s.Path, w.repoSettles(resident.RepoWarm).Residents[0].Path)
}

func TestCommandsFromAnyoneButTheUserWaitForApproval(t *testing.T) {
	w := newWorld(t)
	in := engine.Onboard{Repo: acmeAPI, RepoSettings: engine.RepoSettings{Install: new("touch ran"), Test: new("touch tested")}}
	_, err := api.OnboardRepo.Call(principal.With(t.Context(), principal.Agent), w, in)
	require.Equal(t, fault.Forbidden, fault.From(err).Kind)

	w.quit()
	w.write(filepath.Join(string(w.Home), "config.yaml"), "grants:\n  agent: [repo:write]\nrestrictions:\n  repos: {acme/api: [user]}\n")
	w.open()
	stage.Await(t, w.Stage, api.Status, engine.None{}, func(engine.Status) bool { return true })
	given, err := api.OnboardRepo.Call(principal.With(t.Context(), principal.Agent), w, in)
	require.NoError(t, err)
	require.Equal(t, []project.CommandName{project.Install, project.Test}, given.Unapproved)
	require.Equal(t, resident.Pending, w.repoSettles(resident.RepoOnboarding).Residents[0].State)
	require.Contains(t, refused(w, api.RepoWorkload, engine.ResidentRef{Repo: acmeAPI}).Message, "pending")

	do(w, api.ApproveCommand, engine.ApproveCommand{ID: acmeAPI, Command: project.Install, Line: "touch ran"})
	require.FileExists(t, filepath.Join(w.repoSettles(resident.RepoWarm).Residents[0].Path, "ran"))
	require.Contains(t, refused(w, api.TestRepo, engine.ResidentRef{Repo: acmeAPI}).Message, "not approved")
	_, err = api.BuildRepo.Call(principal.With(t.Context(), principal.Agent), w, engine.ResidentRef{Repo: acmeAPI})
	require.ErrorContains(t, err, "The repository acme/api is restricted")
}
