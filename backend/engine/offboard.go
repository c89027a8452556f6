package engine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/store"
)

// RepoPlan itemises an offboarding or a rebuild.
type RepoPlan struct {
	Repo string `json:"repo"`
	// State is the repository's afterwards. One that is offboarded is cold.
	State resident.RepoState `json:"state"`
	// DryRun is true when nothing was done.
	DryRun bool           `json:"dryRun"`
	Steps  []string       `json:"steps"`
	Keeps  []string       `json:"keeps"`
	Disk   resident.Gauge `json:"disk"`
}

func (e *Engine) repoPlan(p project.Project, s resident.Survey, dryRun bool, residents ...resident.Resident) (RepoPlan, error) {
	plan := RepoPlan{Repo: p.Repo, DryRun: dryRun, Disk: s.Disk, Keeps: []string{fmt.Sprintf("The project %s, with its triggers and its checkout at %s.", p.Name, p.Path)}}
	plan.State, _ = s.State()
	for _, r := range residents {
		switch {
		case r.State == resident.Warm:
			plan.Steps = append(plan.Steps, fmt.Sprintf("Delete the warm worktree of resident %d (%s): %s", r.Number, humanize.Bytes(uint64(max(0, r.Bytes))), r.Path))
		case r.Tree != "":
			plan.Steps = append(plan.Steps, fmt.Sprintf("Stop warming resident %d, and delete its worktree: %s", r.Number, r.Path))
		}
		taken, err := e.store.Workload(p.ID, r.Number)
		if err != nil {
			return plan, err
		}
		if len(taken) > 0 {
			plan.Keeps = append(plan.Keeps, fmt.Sprintf("%s that sessions took from resident %d, with all their work.", plural(len(taken), "worktree"), r.Number))
		}
	}
	return plan, nil
}

// Offboard names a repository to offboard.
type Offboard struct {
	Repo   string `json:"repo"`
	DryRun bool   `json:"dryRun,omitzero"`
}

// Offboard removes a registration, and returns once its residents' worktrees are gone.
func (e *Engine) Offboard(ctx context.Context, in Offboard) (RepoPlan, error) {
	p, s, err := e.onboarded(in.Repo)
	if err != nil {
		return RepoPlan{}, err
	}
	plan, err := e.repoPlan(p, s, in.DryRun, s.Residents...)
	if len(s.Residents) > 0 {
		plan.Steps = append(plan.Steps, fmt.Sprintf("Give %s back to the fleet.", plural(len(s.Residents), "resident")))
	}
	plan.Steps = append(plan.Steps, "Remove the registration of "+p.Repo+".")
	plan.Keeps = append(plan.Keeps, "The commands that you typed or approved.")
	if err != nil || in.DryRun {
		return plan, err
	}
	plan.State = resident.RepoCold
	return plan, e.offboard(ctx, p.ID)
}

// offboard does nothing to a project that is not onboarded.
func (e *Engine) offboard(ctx context.Context, projectID string) error {
	err := e.store.Write(func(tx *store.Tx) error {
		p, err := tx.Project(projectID)
		if err != nil {
			return err
		}
		for _, name := range project.Install.Values() {
			if p.Detected.Line(name) != p.Approved.Line(name) {
				p.Detected.Set(name, "")
			}
		}
		return cmp.Or(tx.SaveProject(p), tx.RemoveRegistration(p.ID))
	})
	if err != nil {
		return err
	}
	if err := e.residents.Sweep(ctx, projectID); err != nil {
		return fault.New(fault.Conflict, "The repository is offboarded, but a resident's worktree is still on disk, and Switchboard keeps trying to delete it. %v", err)
	}
	return nil
}

// Rebuild names a resident to make again. Its number may be left out if it is the only one.
type Rebuild struct {
	ResidentRef
	DryRun bool `json:"dryRun,omitzero"`
}

// Rebuild has a resident warmed from scratch, at the newest commit of its ref.
func (e *Engine) Rebuild(_ context.Context, in Rebuild) (RepoPlan, error) {
	p, s, r, err := e.member(in.ResidentRef)
	switch {
	case err != nil:
		return RepoPlan{}, err
	case in.Resident == 0 && len(s.Residents) > 1:
		return RepoPlan{}, fault.Field("resident", "%s has %d residents. Say which one to rebuild with --resident; `switchboard repo list` shows their numbers.", p.Repo, len(s.Residents))
	case r.Number > s.Requested:
		return RepoPlan{}, fault.Field("resident", "Resident %d of %s is retained, and keeps nothing warm. Raise --warm-residents to use it again.", r.Number, p.Repo)
	}
	plan, err := e.repoPlan(p, s, in.DryRun, r)
	plan.Steps = append(plan.Steps, fmt.Sprintf("Fetch %s, and check it out afresh for resident %d.", s.Ref, r.Number))
	if s.Awaits {
		plan.Steps = append(plan.Steps, "Wait for you to approve the install command.")
	} else if s.Install != "" {
		plan.Steps = append(plan.Steps, "Run `"+s.Install+"`.")
	}
	if err != nil || in.DryRun {
		return plan, err
	}
	err = e.store.Write(func(tx *store.Tx) error {
		return cmp.Or(
			tx.EditResident(r, func(r *resident.Resident) error {
				r.Bytes, r.WarmedAt = 0, 0 // the last size may be what keeps it from being tried
				return tx.Evict(r, "It is being rebuilt.")
			}),
			tx.EditRegistration(p.ID, func(reg *resident.Registration) {
				reg.Fetched("", nil)
				reg.Told = ""
			}))
	})
	if err == nil {
		_, s, err = e.onboarded(p.ID)
		plan.State, _ = s.State()
	}
	return plan, err
}
