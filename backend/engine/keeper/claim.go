package keeper

import (
	"context"
	"fmt"

	"github.com/shirou/gopsutil/v4/disk"

	"switchboard/backend/git"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// Survey reads how a project's residents stand, and reports whether it is onboarded. It starts no program.
func Survey(q store.Queries, p project.Project, dataDir string) (s resident.Survey, onboarded bool, err error) {
	if s.Registration, onboarded, err = q.Registration(p.ID); !onboarded {
		return s, false, err
	}
	if s.Residents, err = q.Residents(p.ID); err != nil {
		return s, true, err
	}
	for _, r := range s.Residents {
		if r.State == resident.Warm && !worktree.Intact(r.Path) {
			s.Lost = append(s.Lost, r.Number)
		}
	}
	line, unapproved := p.Resolve().Line(project.Install)
	s.Install, s.Awaits, s.Cloning = line, unapproved != nil, p.CloneFrom != ""
	usage, err := disk.Usage(dataDir)
	if err != nil {
		return s, true, err
	}
	settings, err := q.Settings()
	s.Disk, s.Floor = resident.NewGauge(int64(usage.Used), int64(usage.Free)), int64(settings.MinFreeBytes())
	return s, true, err
}

// lookAhead checks the worktree that claim is about to pick. It reserves nothing.
func (k *Keeper) lookAhead(ctx context.Context, place *Place) {
	s, onboarded, err := Survey(k.Store.Queries, place.Project, k.DataDir)
	if err != nil || !onboarded {
		return
	}
	if picked, _ := s.Pick(); picked.Tree != "" && worktree.Untouched(ctx, place.Repo, picked.Tree) {
		place.untouched = picked.Tree
	}
}

// claim gives a new workspace its commit and, if a resident is warm, that resident's worktree. The worktree
// leaves the resident in the same write, so it is never given twice and never comes back.
func (k *Keeper) claim(tx *store.Tx, place *Place, sha string) error {
	s, onboarded, err := Survey(tx.Queries, place.Project, k.DataDir)
	if err != nil {
		return err
	}
	picked, cold := s.Pick()
	if place.ForkPull != 0 {
		picked, cold = resident.Resident{}, "a pull request that is closed or from a fork never gets a resident"
	}
	place.Workspace, err = tx.EditWorkspace(place.ID, func(w *workspace.Workspace) {
		if w.BaseSHA = sha; onboarded {
			w.Binding = binding(place, sha, cold)
		}
		if picked.Tree != "" {
			w.Tree, w.Path, w.Resident = picked.Tree, picked.Path, picked.Number
		}
	})
	if err != nil || picked.Tree == "" {
		return err
	}
	if place.Base == s.Ref && sha != s.SHA {
		s.SHA = sha
		if err := tx.SaveRegistration(s.Registration); err != nil {
			return err
		}
	}
	picked.Vacate("A session took its worktree, so it warms the next.")
	picked.TakenAt = tx.Now
	return tx.SaveResident(picked)
}

func binding(place *Place, sha, cold string) string {
	ref := place.Base
	if place.ForkPull != 0 {
		ref = fmt.Sprint("#", place.ForkPull)
	}
	where := fmt.Sprintf("%s · %s@%.7s", place.Project.Repo, ref, sha)
	if cold != "" {
		return "cold · " + cold + " · " + where
	}
	return "resident · " + where
}

// Open opens a project's checkout, after cloning it if that is still to be done.
func (k *Keeper) Open(ctx context.Context, p *project.Project) (git.Repo, error) {
	if p.CloneFrom != "" {
		if err := worktree.Clone(ctx, p.CloneFrom, p.Path); err != nil {
			return git.Repo{}, err
		}
		err := k.Store.Write(func(tx *store.Tx) (err error) {
			if *p, err = tx.Project(p.ID); err != nil {
				return err
			}
			p.CloneFrom = ""
			return tx.SaveProject(*p)
		})
		if err != nil {
			return git.Repo{}, err
		}
	}
	repo, err := git.Open(ctx, p.Path)
	if err != nil {
		return repo, p.Missing(err)
	}
	return repo, nil
}
