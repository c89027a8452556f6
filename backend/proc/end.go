package proc

import (
	"context"
	"os"
	"slices"
	"syscall"
	"time"

	"switchboard/backend/fault"
)

// grace is how long a process has to end by itself.
var grace = 3 * time.Second

const (
	// killLimit gives up on a process that no signal ends, such as one stuck on a dead network disk.
	killLimit = 10 * time.Second
	pollEvery = 10 * time.Millisecond
)

// entry is one row of the system's process table.
type entry struct {
	Identity
	parent, group int
	dead          bool // exited, and not yet collected by its parent
}

// EndSurvivors ends what a crashed engine left behind: the process id if it is still the same one, each
// of this user's processes whose environment has the exact entry marker, and their descendants. Either
// of id and marker may be zero. It returns once they are gone.
func EndSurvivors(ctx context.Context, id Identity, marker string) error {
	return (&hunt{leader: id, marker: marker}).end(ctx)
}

// hunt finds the members of one tree. It remembers them, since a child that has cleared its environment
// can be recognised only while its parent lives.
type hunt struct {
	leader Identity
	marker string
	group  int
	known  map[int]Identity
}

func (h *hunt) end(ctx context.Context) error {
	members, err := h.find()
	if err != nil || len(members) == 0 {
		return err
	}
	// The leader goes first, or an agent would see its tool die and carry on with the next one.
	if h.leader.Alive() {
		signal(syscall.SIGTERM, h.leader)
		if !await(ctx, grace, h.leader) {
			signal(syscall.SIGKILL, h.leader)
		}
	}
	sig, giveUp := syscall.SIGTERM, time.Now().Add(grace+killLimit)
	for {
		if members, err = h.find(); err != nil || len(members) == 0 {
			return err
		}
		if time.Now().After(giveUp) {
			return fault.New(fault.Conflict, "Process %d does not end. End it yourself, or restart the computer.", members[0].PID)
		}
		signal(sig, members...)
		if !await(ctx, grace, members...) && sig == syscall.SIGKILL && ctx.Err() != nil {
			return ctx.Err()
		}
		sig = syscall.SIGKILL
	}
}

func (h *hunt) find() ([]Identity, error) {
	table, err := list()
	if err != nil {
		return nil, err
	}
	if h.known == nil {
		h.known = map[int]Identity{h.leader.PID: h.leader}
	}
	var members []Identity
	children := map[int][]Identity{}
	for _, e := range table {
		switch {
		case e.dead || e.PID == os.Getpid():
		case h.holds(e):
			members = append(members, e.Identity)
		default:
			children[e.parent] = append(children[e.parent], e.Identity)
		}
	}
	for i := 0; i < len(members); i++ {
		h.known[members[i].PID] = members[i]
		members = append(members, children[members[i].PID]...)
	}
	return members, nil
}

func (h *hunt) holds(e entry) bool {
	return h.known[e.PID].same(e.Identity) ||
		h.group != 0 && e.group == h.group ||
		h.marker != "" && slices.Contains(environ(e.PID), h.marker)
}

func signal(sig syscall.Signal, ids ...Identity) {
	for _, id := range ids {
		p, err := os.FindProcess(id.PID)
		if err != nil {
			continue
		}
		if id.Alive() && p.Signal(sig) != nil {
			// Windows has no polite signal.
			_ = p.Kill()
		}
		_ = p.Release()
	}
}

// await reports whether the processes ended within limit.
func await(ctx context.Context, limit time.Duration, ids ...Identity) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for slices.ContainsFunc(ids, Identity.Alive) {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pollEvery):
		}
	}
	return true
}
