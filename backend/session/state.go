package session

// State is where a session stands.
type State string

// The states of a session.
const (
	Queued   State = "queued"
	Starting State = "starting"
	Working  State = "working"
	NeedsYou State = "needs-you"
	Finished State = "finished"
	Failed   State = "failed"
	Stopped  State = "stopped"
)

// Values lists every state.
func (State) Values() []State {
	return []State{Queued, Starting, Working, NeedsYou, Finished, Failed, Stopped}
}

// Live lists the states of unfinished work.
func Live() []State { return []State{Queued, Starting, Working, NeedsYou} }

// Live reports whether the work is unfinished.
func (s State) Live() bool { return s == Queued || s.Active() }

// Active reports whether the session has left the queue and not ended.
func (s State) Active() bool { return s == Starting || s == Working || s == NeedsYou }

// Change is something that happens to a session.
type Change string

// The changes.
const (
	Admit    Change = "admit"    // nothing holds it any more
	Hold     Change = "hold"     // it cannot go on for now, through no fault of its own
	Launch   Change = "launch"   // its process exists
	Ask      Change = "ask"      // something waits for the user
	Proceed  Change = "proceed"  // nothing waits any more, and its process is still there
	Relaunch Change = "relaunch" // it has work to do, and its process is gone
	Finish   Change = "finish"
	Fail     Change = "fail"
	Stop     Change = "stop"
	Revive   Change = "revive" // the user has more for it to do
)

// After returns the state that a change leads to. A change that does not apply leaves the state as it
// is and reports false: news from a process can always arrive after the user has stopped it.
func (s State) After(change Change) (State, bool) {
	var next State
	var applies bool
	switch change {
	case Admit:
		next, applies = Starting, s == Queued
	case Hold:
		next, applies = Queued, s.Active()
	case Launch:
		next, applies = Working, s == Starting
	case Ask:
		next, applies = NeedsYou, s.Active()
	case Proceed:
		next, applies = Working, s == NeedsYou
	case Relaunch:
		next, applies = Starting, s.Active()
	case Finish:
		next, applies = Finished, s == Working
	case Fail:
		next, applies = Failed, s.Active()
	case Stop:
		next, applies = Stopped, s.Live()
	case Revive:
		next, applies = Queued, !s.Live()
	}
	if !applies {
		return s, false
	}
	return next, true
}

// Apply makes a change, with the words that go with the new state, and reports whether it applied.
func (s *Session) Apply(change Change, detail string) bool {
	next, ok := s.State.After(change)
	if ok {
		s.State, s.Detail = next, detail
	}
	return ok
}
