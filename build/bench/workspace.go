package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/testkit/stage"
)

const (
	trackedFiles   = 15_000
	installedFiles = trackedFiles / 5
)

// warmWorkspace measures how long a large workspace takes to be ready, cold and then from a resident.
func warmWorkspace(ctx context.Context, b *bench) (measure, error) {
	s, err := b.newScene(ctx, 1, nil)
	if err != nil {
		return nil, err
	}
	r := s.repos[0]
	if err := s.enlarge(stage.User(ctx), r); err != nil {
		return nil, err
	}
	return func(ctx context.Context) (result, error) {
		ctx = stage.User(ctx)
		var cold, warm []time.Duration
		for range pick(b, 3, 1) {
			took, err := s.timeWorkspace(ctx, r, "")
			if err != nil {
				return result{}, err
			}
			cold = append(cold, took)
		}
		if _, err := api.OnboardRepo.Call(ctx, s, engine.Onboard{Repo: r.Name()}); err != nil {
			return result{}, err
		}
		for range pick(b, 7, 2) {
			if err := s.warmed(ctx, r); err != nil {
				return result{}, err
			}
			took, err := s.timeWorkspace(ctx, r, "resident")
			if err != nil {
				return result{}, err
			}
			warm = append(warm, took)
		}
		ratio := over(median(cold), median(warm))
		return result{
			lines: []line{{
				what:   "Workspace ready, 15,000 files and an install step, from a warm resident, median",
				figure: fmt.Sprintf("%s (worst %s)", millis(median(warm)), millis(slices.Max(warm))), baseline: "cold: " + millis(median(cold)),
				ratio: times(ratio) + " faster", target: "≤ 300 ms and ≥ 10× faster", met: median(warm) <= 300*time.Millisecond && ratio >= 10,
			}},
			note: fmt.Sprintf("%d warm and %d cold starts, each on a commit pushed just before it, from the end of the fetch. The install unpacks %d files and downloads nothing.",
				len(warm), len(cold), installedFiles),
		}, nil
	}, nil
}

// enlarge gives a repository its many files, and an install that does what one with a full cache does.
func (s *scene) enlarge(ctx context.Context, r *repo) error {
	files := map[string]string{".gitignore": "installed\n", "deps.lock": "1\n"}
	for i := range trackedFiles {
		files[fmt.Sprintf("part%d/folder%d/file%d.go", i/installedFiles, i/30, i)] = code(i)
	}
	r.Commit("main", files)
	packed := filepath.Join(s.Sandbox.Dir, "dependencies.tar.gz")
	for _, args := range [][]string{{"fetch", "--quiet"}, {"archive", "--prefix=installed/", "--output", packed, "origin/main:part0"}} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Dir, git.Env = r.project.Path, s.Env()
		if out, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args[0], err, out)
		}
	}
	_, err := api.UpdateProject.Call(ctx, s, engine.UpdateProject{ID: r.project.ID, Commands: &project.Commands{Install: "tar -xzf '" + packed + "'"}})
	return err
}

// warmed waits until an onboarded repository's residents are warm.
func (s *scene) warmed(ctx context.Context, r *repo) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	found, err := stage.Until(ctx, s.Stage, api.GetRepo, engine.RepoRef{Repo: r.project.ID}, func(o engine.Onboarded) bool { return !o.Busy })
	if err == nil && found.State != resident.RepoWarm {
		err = fmt.Errorf("%s is %s: %s", found.Repo, found.State, found.Reason)
	}
	return err
}

// timeWorkspace runs a session whose binding must begin with the given word.
func (s *scene) timeWorkspace(ctx context.Context, r *repo, binding string) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	r.push()
	started, err := api.StartSession.Call(ctx, s, engine.StartSession{Project: r.project.ID, Prompt: prompt})
	if err != nil {
		return 0, err
	}
	ended, err := stage.Until(ctx, s.Stage, api.GetSession, engine.Ref{ID: started.ID}, func(d engine.SessionDetail) bool { return !d.State.Live() })
	if err != nil {
		return 0, err
	}
	if len(ended.Attempts) == 0 || !strings.HasPrefix(ended.Binding, binding) {
		return 0, fmt.Errorf("a session ended as %s (%s) with the binding %q", ended.State, ended.Detail, ended.Binding)
	}
	return fromMillis(ended.Attempts[0].Timing.Worktree), nil
}
