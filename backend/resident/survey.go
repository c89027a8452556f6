package resident

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// Gauge is the disk that holds the worktrees.
type Gauge struct {
	Used  int64 `json:"used"`
	Free  int64 `json:"free"`
	Total int64 `json:"total"`
	// Text is such as "disk 4.06 GiB/14.4 GiB (28%)".
	Text string `json:"text"`
}

// NewGauge counts only the space that the user can fill, as df does.
func NewGauge(used, free int64) Gauge {
	total := used + free
	return Gauge{used, free, total, fmt.Sprintf("disk %s/%s (%.0f%%)", size(used), size(total), 100*float64(used)/float64(max(total, 1)))}
}

func size(bytes int64) string { return humanize.IBytesN(uint64(max(bytes, 0)), 3) }

// Survey is a repository's records beside what is true on this computer at one moment.
type Survey struct {
	Registration
	// Residents are as they are stored, in the order of their numbers.
	Residents []Resident
	// Lost has the numbers of the warm residents whose folders are not as they were left.
	Lost []int
	// Cloning is true until the project's folder is there.
	Cloning bool
	// Install is the line that may run. It is empty if there is none, or if it Awaits approval.
	Install string
	Awaits  bool
	Disk    Gauge
	// Floor is the free space to leave alone.
	Floor int64
}

// Standing returns a resident as it truly is, which its record may not say yet.
func (s Survey) Standing(r Resident) Resident {
	switch {
	case r.Number > s.Requested:
		r.State, r.Reason = Retained, "It is above the requested count, so it gets no new session."
		return r
	case r.State == Warm && slices.Contains(s.Lost, r.Number):
		r.Vacate("Its folder was deleted or changed by hand, so it is warmed again.")
	case (r.State == Warm || r.State == Failed) && !s.Awaits && r.Install != s.Install:
		r.Vacate("The install command has changed.")
	case r.State == Failed && r.SHA != s.SHA:
		r.Vacate("There is a new commit to try.")
	}
	// One that has begun has some of its space already, and finds out for itself whether the rest fits.
	if needs := max(s.Floor+r.Bytes, r.Needs); r.State != Failed && r.Tree == "" && s.Disk.Free < needs {
		r.State, r.Reason = Degraded, s.full(needs)
	}
	return r
}

func (s Survey) full(needs int64) string {
	return fmt.Sprintf("disk-full: %s is free and %s is needed. Remove worktrees or offboard a repository; it recovers by itself once there is room.",
		size(s.Disk.Free), size(needs))
}

// Standings is Standing for every resident.
func (s Survey) Standings() []Resident {
	all := make([]Resident, len(s.Residents))
	for i, r := range s.Residents {
		all[i] = s.Standing(r)
	}
	return all
}

// Unwarmed reports whether a resident is on its way to being warm.
func Unwarmed(r Resident) bool { return r.State == Pending || r.State == Warming }

// Busy reports whether the engine has work to do that needs nobody.
func (s Survey) Busy() bool {
	if s.Broken() || s.Requested > 0 && s.Disk.Free < s.Floor {
		return false
	}
	return s.Cloning || s.SHA == "" || !s.Awaits && slices.ContainsFunc(s.Standings(), Unwarmed)
}

// State sums up the repository, with the reason unless all is well.
func (s Survey) State() (RepoState, string) {
	first := map[State]*Resident{}
	for _, r := range slices.Backward(s.Standings()) {
		first[r.State] = &r
	}
	trouble, coming := cmp.Or(first[Degraded], first[Failed]), cmp.Or(first[Warming], first[Pending])
	switch {
	case s.Requested > 0 && s.Disk.Free < s.Floor:
		return RepoDegraded, s.full(s.Floor)
	case s.Broken():
		return RepoFailed, s.Problem
	case s.Requested == 0:
		return RepoCold, s.Problem
	case first[Warm] != nil && trouble != nil:
		return RepoWarm, fmt.Sprintf("Resident %d is %s. %s", trouble.Number, trouble.State, trouble.Reason)
	case first[Warm] != nil:
		return RepoWarm, s.Problem
	case coming == nil && first[Degraded] != nil:
		return RepoDegraded, trouble.Reason
	case coming == nil && trouble != nil:
		return RepoFailed, trouble.Reason
	case s.Awaits:
		return RepoOnboarding, "The install command waits for your approval."
	case s.Problem != "" || coming == nil:
		return RepoOnboarding, s.Problem
	case s.Cloning:
		return RepoOnboarding, "It is being cloned."
	}
	return RepoOnboarding, cmp.Or(coming.Reason, "It is warming up.")
}

// Pick returns the resident that a new session takes, which is the warm one that was taken longest ago. With
// none, it says why the session starts cold.
func (s Survey) Pick() (_ Resident, cold string) {
	warm := slices.DeleteFunc(slices.Clone(s.Residents), func(r Resident) bool {
		return r.State != Warm || r.Number > s.Requested || slices.Contains(s.Lost, r.Number)
	})
	state, reason := s.State()
	switch {
	case state == RepoCold:
		return Resident{}, "registered without a resident"
	case state == RepoDegraded:
		return Resident{}, "disk-full: there is no room for a resident"
	case state == RepoFailed:
		cause, _, _ := strings.Cut(reason, ". ")
		return Resident{}, "the resident failed: " + cause
	case len(warm) == 0 && len(s.Lost) > 0:
		return Resident{}, "the resident's folder was deleted or changed"
	case len(warm) == 0 && s.Awaits:
		return Resident{}, "the install command waits for approval"
	case len(warm) == 0:
		return Resident{}, "no resident is free: the next is still warming"
	}
	picked := slices.MinFunc(warm, func(a, b Resident) int { return cmp.Compare(a.TakenAt, b.TakenAt) })
	if s.Disk.Free < s.Floor+picked.Bytes {
		return Resident{}, "disk-pressure: a replacement would not fit, so the resident stays warm"
	}
	return picked, ""
}
