package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"

	"switchboard/backend/config"
	"switchboard/backend/git"
	"switchboard/backend/hold"
	"switchboard/backend/notify"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
)

// Hold stores a hold and tells the user of it, once for as long as it lasts. Being offline is no news.
func Hold(tx *store.Tx, h hold.Hold) error {
	isNew, err := tx.Hold(h)
	if err != nil || !isNew || h.Kind == hold.Offline {
		return err
	}
	return tx.Want(fmt.Sprint("hold/", h.Kind, "/", h.Scope), notify.Notice{Kind: config.NoticeTrouble, Title: "Starts are on hold: " + h.Summary, Body: h.Message})
}

func isDisk(h hold.Hold) bool { return h.Kind == hold.Disk }

// holdForDisk holds only when something wants to start, and releases whenever there is room.
func (d *Dispatcher) holdForDisk(tx *store.Tx, least uint64, wanted bool) error {
	usage, err := disk.Usage(string(d.Home))
	if err != nil {
		return err
	}
	if usage.Free >= least {
		return tx.Release(hold.Disk, "")
	}
	if !wanted {
		return nil
	}
	return Hold(tx, hold.Hold{Kind: hold.Disk, Summary: "the disk is nearly full", Message: fmt.Sprintf(
		"Less than %s is free where the worktrees are. Remove some worktrees or other files, and the queue goes on.", humanize.IBytes(least))})
}

func holdForCap(tx *store.Tx, reason string) error {
	if reason == "" {
		return tx.Release(hold.Cap, "")
	}
	return Hold(tx, hold.Hold{Kind: hold.Cap, Summary: reason,
		Message: "Further automatic starts wait in the queue and go on by themselves. Start one now from the queue, or raise the limit in Settings."})
}

// holdForSpend keeps one hold for each cap on spend that keeps something in the queue. reasons are by trigger.
func holdForSpend(tx *store.Tx, holds []hold.Hold, reasons map[string]string) (err error) {
	for _, h := range holds {
		if err == nil && h.Kind == hold.Budget && reasons[h.Scope] == "" {
			err = tx.Release(h.Kind, h.Scope)
		}
	}
	for triggerID, reason := range reasons {
		where := "the trigger"
		if triggerID == "" {
			where = "Settings"
		}
		err = cmp.Or(err, Hold(tx, hold.Hold{Kind: hold.Budget, Scope: triggerID, Summary: reason, Message: "That much has been spent in the last 24 hours, " +
			"by the agents' own estimate. Automatic starts wait in the queue and go on by themselves. Start one now from the queue, or raise the cap in " + where + "."}))
	}
	return err
}

type folderCheck struct {
	problem string
	at      time.Time
}

// folderProblems asks git, outside any transaction, about the project folder of each queued session
// that would work in it. A fit folder is asked about afresh each time.
func (d *Dispatcher) folderProblems(ctx context.Context) (map[string]string, error) {
	live, err := d.Store.LiveFolderSessions()
	if err != nil {
		return nil, err
	}
	problems, checks := map[string]string{}, map[string]folderCheck{}
	for _, s := range live {
		occupied := slices.ContainsFunc(live, func(o session.Session) bool { return o.ProjectID == s.ProjectID && o.State.Active() })
		if occupied {
			continue
		}
		check := d.folders[s.ID]
		if check.problem == "" || d.Clock.Since(check.at) >= reconsider {
			w, err := d.Store.Workspace(s.WorkspaceID)
			if err != nil {
				continue // withdrawn since it was listed
			}
			check = folderCheck{folderProblem(ctx, s, w), d.Clock.Now()}
		}
		problems[s.ID], checks[s.ID] = check.problem, check
	}
	d.folders = checks
	return problems, nil
}

// folderProblem wants a session's own branch, and for an automatic one that has yet to launch a clean folder.
// What is uncommitted after a launch may be the session's own work.
func folderProblem(ctx context.Context, s session.Session, w workspace.Workspace) string {
	if !s.Automatic && !s.Resumable {
		return ""
	}
	want := w.Base
	if s.Resumable {
		want = w.Branch
	}
	const unreadable = "the project folder cannot be read"
	repo, err := git.Open(ctx, w.Path)
	if err != nil {
		return unreadable
	}
	branch, err := repo.Branch(ctx)
	if err != nil {
		return unreadable
	}
	if branch != want {
		return "the project folder is not on " + cmp.Or(want, "a detached commit")
	}
	if s.Resumable {
		return ""
	}
	dirty, err := repo.Dirty(ctx)
	switch {
	case err != nil:
		return unreadable
	case dirty:
		return "the project folder has uncommitted changes"
	}
	return ""
}
