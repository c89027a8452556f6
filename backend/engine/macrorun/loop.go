package macrorun

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
)

const (
	// slowCommand is how long a command may take before a change during it says nothing of who made it.
	slowCommand = 3 * time.Second
	// The resources must keep still for stillFactor times as long as the steps took, within these bounds.
	stillFactor, leastStill, mostStill = 20, 3 * time.Second, time.Minute
	// firstGlance is the first pause between reads in that time. They grow, so a busy resource holds a run only briefly.
	firstGlance = 100 * time.Millisecond
)

// markOf is what a step may change, for the loop breaker. A command could reach any server, and the watched one
// is where that would make a loop.
func markOf(plan macro.Plan, s macro.Step) string {
	switch {
	case s.Kind == macro.Call:
		return store.ServerMark(s.Server)
	case s.Kind == macro.Command && plan.Filter.MCP != nil:
		return store.ServerMark(plan.Filter.MCP.Server)
	}
	return ""
}

func mark(tx *store.Tx, run macro.MacroRun, s macro.Step) error {
	marks := store.CommandMarks(s.Command + " " + strings.Join(s.Args, " "))
	if left := markOf(run.Plan, s); left != "" {
		marks = append(marks, left)
	}
	for _, left := range marks {
		if err := tx.Mark(run.ID, left); err != nil {
			return err
		}
	}
	return nil
}

// suspicion tests a run whose event is put down to another run. A mark says only that two things happened at
// about the same time, which is always so for a resource that is polled or that others change often. Unless the
// test bears it out, the event loses its cause and the chain begins anew. A nil suspicion tests nothing.
type suspicion struct {
	*Runner
	run macro.MacroRun
	// mark is that of the watched server, and watched is what the two runs' triggers watch.
	mark    string
	watched []source.MCPFilter
	// untested counts the steps to come that leave the mark. It is zero once there is a verdict.
	untested int
}

// suspect returns what is left to test of a run. It may wait first.
func (r *Runner) suspect(ctx context.Context, run macro.MacroRun) (*suspicion, error) {
	own := run.Plan.Filter.MCP
	if own == nil || !run.Automatic {
		return nil, nil
	}
	s := &suspicion{Runner: r, run: run, mark: store.ServerMark(own.Server), watched: []source.MCPFilter{*own}}
	for _, step := range run.Plan.Steps {
		if markOf(run.Plan, step) == s.mark {
			s.untested++
		}
	}
	if s.untested == 0 {
		return nil, nil
	}
	cause, err := r.Store.CausingMacroRun(run.EventID)
	if err != nil {
		return nil, unlessGone(err)
	}
	if theirs := cause.Plan.Filter.MCP; theirs != nil && *theirs != *own {
		s.watched = append(s.watched, *theirs)
	}
	var took time.Duration
	for i, step := range cause.Steps {
		if step.StartedAt == 0 || markOf(cause.Plan, cause.Plan.Steps[i]) != s.mark {
			continue
		}
		spent := cmp.Or(step.EndedAt, stamp.Of(r.Clock.Now())).Time().Sub(step.StartedAt.Time())
		if took += spent; step.Kind == macro.Command && spent > slowCommand {
			return nil, s.acquit()
		}
	}
	// Only the last run before the breaker is worth delaying.
	if _, err := r.Store.CausingMacroRun(cause.EventID); err != nil {
		return s, unlessGone(err)
	}
	if still, err := s.keepsStill(ctx, min(max(stillFactor*took, leastStill), mostStill)); err != nil || still {
		return s, err
	}
	return nil, s.acquit()
}

func unlessGone(err error) error {
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	return err
}

// keepsStill reports whether the resources stay as they are for a while. A change that other work explains
// starts the time again.
func (s *suspicion) keepsStill(ctx context.Context, while time.Duration) (bool, error) {
	from, was := s.Clock.Now(), s.glance(ctx)
	var calm, waited time.Duration
	for calm < while {
		pause := min(max(calm/2, firstGlance), while-calm)
		select {
		case <-s.Clock.After(pause):
		case <-ctx.Done():
			return false, ctx.Err()
		}
		at, now := s.Clock.Now(), s.glance(ctx)
		if calm, waited = calm+pause, waited+pause; now != was {
			by, err := s.Store.Marker(s.mark, stamp.Of(from), stamp.Of(s.Clock.Now()))
			if calm = 0; err != nil || by == "" || waited > while {
				return false, cmp.Or(ctx.Err(), err)
			}
		}
		from, was = at, now
	}
	return true, nil
}

// before is called before a step. What it returns is for after.
func (s *suspicion) before(ctx context.Context, step macro.Step) (was string) {
	if s == nil || s.untested == 0 || markOf(s.run.Plan, step) != s.mark {
		return ""
	}
	return s.glance(ctx)
}

// after acquits the run once none of its steps has changed anything.
func (s *suspicion) after(ctx context.Context, was string) error {
	if was == "" {
		return nil
	}
	if s.glance(ctx) != was {
		s.untested = 0
		return nil
	}
	if s.untested--; s.untested > 0 {
		return nil
	}
	return s.acquit()
}

func (s *suspicion) acquit() error {
	return s.Store.Jot(func(tx *store.Tx) error { return tx.ForgetCause(s.run.EventID) })
}

// glance sums up what the watched resources hold. One that cannot be read counts as empty.
func (s *suspicion) glance(ctx context.Context) string {
	sum, _ := within(ctx, s.Runner, askFor, func(ctx context.Context) (string, error) {
		hash := sha256.New()
		for _, f := range s.watched {
			uris, _ := s.Servers.Matches(ctx, f.Server, mcp.Pattern(f.Resource))
			for _, uri := range slices.Sorted(slices.Values(uris)) {
				content, _ := s.Servers.Read(ctx, f.Server, uri)
				_, _ = fmt.Fprintln(hash, uri, len(content.Text), content.Text)
			}
		}
		return string(hash.Sum(nil)), nil
	})
	return sum
}
