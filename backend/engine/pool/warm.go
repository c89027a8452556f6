package pool

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/disk"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/proc"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/worktree"
)

const (
	// longestYield bounds the wait for sessions that are starting, one of which may be in a long install.
	longestYield = 5 * time.Second
	// headroom is how much more space than a warming ran out of must be free before it is tried again.
	headroom = 16 << 20
)

// marker is in the environment of what runs in a resident's worktree, by which its survivors are found.
func marker(tree string) string { return "SWITCHBOARD_RESIDENT=" + tree }

// startWarming stores the worktree's name before anything is made. It needs mu.
func (p *Pool) startWarming(ctx context.Context, of project.Project, s resident.Survey, r resident.Resident) error {
	tree := store.NewID()
	err := p.Store.Write(func(tx *store.Tx) error {
		return tx.EditResident(r, func(now *resident.Resident) error {
			now.Reason, now.State, now.Tree, now.SHA, now.Install = s.Standing(*now).Reason, resident.Warming, tree, s.SHA, s.Install
			now.Path = filepath.Join(p.Home.Worktrees(), worktree.Slug(of.Name, of.ID), "warm-"+tree)
			now.Log, now.Logged, r = nil, 0, *now
			return nil
		})
	})
	if err != nil || r.Tree != tree {
		return err
	}
	j := &job{projectID: of.ID, tree: tree, wanted: func(now resident.Survey) bool {
		return now.Install == s.Install && !now.Awaits && slices.ContainsFunc(now.Residents, func(o resident.Resident) bool { return o.Tree == tree })
	}}
	j.log = newJournal(p.Clock, func() { p.Store.Feed.Publish(feed.Change{Topic: feed.Residents, ID: of.ID}) })
	p.start(ctx, of.ID, j, func(ctx context.Context) error { return p.warm(ctx, of, s.Registration, r, j.log) })
	return nil
}

// warm stores how it went, unless it was interrupted.
func (p *Pool) warm(ctx context.Context, of project.Project, reg resident.Registration, r resident.Resident, log *journal) error {
	// Somebody waits for a first warming or a rebuild, and nobody for a replacement.
	replacement := r.WarmedAt != 0
	if replacement {
		p.yield(ctx)
	}
	failure := p.provision(proc.Background(ctx, replacement), of, reg, r, log)
	bytes, _ := worktree.Size(ctx, r.Path)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure == nil {
		log.say("Warm.")
		return p.conclude(r, log, func(tx *store.Tx, r *resident.Resident) error {
			r.State, r.Reason, r.Bytes, r.Needs, r.WarmedAt = resident.Warm, "", bytes, 0, tx.Now
			return nil
		})
	}
	log.say("%s", failure)
	// The database is on the same disk, so the space is freed before anything is written.
	if err := p.erase(ctx, resident.Scrap{Tree: r.Tree, ProjectID: of.ID, Path: r.Path}); err != nil {
		log.say("%s", err)
	}
	usage, err := disk.Usage(string(p.Home))
	if err != nil {
		return err
	}
	lines, _ := log.lines()
	full := slices.ContainsFunc(lines, outOfSpace)
	// An install does not say in any one way that the network is down.
	offline := fault.Is(failure, fault.Offline) || !full && fault.Is(p.GitHub.Client(of.Host).Ping(ctx), fault.Offline)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err = p.conclude(r, log, func(tx *store.Tx, r *resident.Resident) error {
		sha := r.SHA
		err := tx.Evict(r, failure.Error())
		if full {
			r.Reason, r.Needs = "There is room again.", int64(usage.Free)+max(headroom, bytes/4)
		} else if !offline {
			r.State, r.SHA = resident.Failed, sha
		}
		return err
	})
	if offline {
		return failure
	}
	return err
}

// outOfSpace has the words of Unix and of Windows.
func outOfSpace(line string) bool {
	line = strings.ToLower(line)
	return strings.Contains(line, "no space left on device") || strings.Contains(line, "not enough space on the disk")
}

func (p *Pool) conclude(r resident.Resident, log *journal, edit func(*store.Tx, *resident.Resident) error) error {
	return p.Store.Write(func(tx *store.Tx) error {
		return tx.EditResident(r, func(r *resident.Resident) error {
			r.Log, r.Logged = log.lines()
			return edit(tx, r)
		})
	})
}

func (p *Pool) provision(ctx context.Context, of project.Project, reg resident.Registration, r resident.Resident, log *journal) error {
	repo, err := p.Keeper.Open(ctx, &of)
	if err != nil {
		return err
	}
	log.say("Checking out %s@%.7s.", reg.Ref, r.SHA)
	if err := worktree.MakeSpare(ctx, repo, worktree.Spec{ID: r.Tree, Path: r.Path, SHA: r.SHA}); err != nil {
		return err
	}
	if err := worktree.Furnish(ctx, repo, r.Path); err != nil {
		return err
	}
	if r.Install != "" {
		log.say("$ %s", r.Install)
		if err := worktree.Stream(ctx, r.Path, r.Install, reg.Patience(), log, marker(r.Tree)); err != nil {
			return err
		}
	}
	return worktree.Seal(ctx, repo, r.Tree, r.Install)
}

// yield waits until no session is starting, which leaves the processor, the disk and git's locks to them.
func (p *Pool) yield(ctx context.Context) {
	changes := p.Store.Feed.Subscribe(feed.Sessions)
	defer changes.Close()
	for began := p.Clock.Now(); ctx.Err() == nil && p.Clock.Since(began) < longestYield; {
		changes.Take()
		starting, err := p.Store.Sessions(store.SessionFilter{States: []session.State{session.Starting}}, store.Page{Limit: 1})
		if err != nil || len(starting.Items) == 0 {
			return
		}
		changes.Wait(ctx, p.Clock, longestYield-p.Clock.Since(began))
	}
}

// fetch clones the repository if need be, and stores the commit that its ref is at.
func (p *Pool) fetch(ctx context.Context, of project.Project, reg resident.Registration) error {
	var sha string
	repo, failure := p.Keeper.Open(ctx, &of)
	if failure == nil {
		sha, failure = worktree.Fetch(ctx, repo, of.Remote, reg.Ref)
		failure = RefFault(failure, of.Repo, reg.Ref)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err := p.Store.Write(func(tx *store.Tx) error {
		return tx.EditRegistration(of.ID, func(now *resident.Registration) {
			if now.Ref == reg.Ref {
				now.Seen = reg.Tip
				now.Fetched(sha, failure)
			}
		})
	})
	return errors.Join(failure, err)
}

// RefFault gives the way out of a fetch that found no such branch.
func RefFault(err error, repo, ref string) error {
	if fault.Is(err, fault.NotFound) {
		return fault.New(fault.NotFound, "%s has no branch %q. Push it, or name another with `switchboard repo reconfigure %[1]s --ref BRANCH`.", repo, ref)
	}
	return err
}

// follow moves a warm resident to its ref's commit. A session may take it meanwhile, and then waits for the move.
func (p *Pool) follow(ctx context.Context, of project.Project, r resident.Resident, reg resident.Registration) error {
	p.yield(ctx)
	repo, err := p.Keeper.Open(ctx, &of)
	if err != nil {
		return err
	}
	if err := worktree.MoveSpare(ctx, repo, r.Tree, reg.SHA); err != nil {
		return p.evict(r, fmt.Sprintf("%s has moved to %.7s, and the worktree cannot follow without a new install.", reg.Ref, reg.SHA))
	}
	return p.Store.Write(func(tx *store.Tx) error {
		return tx.EditResident(r, func(r *resident.Resident) error {
			r.SHA = reg.SHA
			return nil
		})
	})
}
