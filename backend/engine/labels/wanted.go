package labels

import (
	"switchboard/backend/session"
	"switchboard/backend/trigger"
)

// wanted is the phase for work that stands as now, and whose phase was last when it stood as before.
func wanted(last trigger.Phase, before, now trigger.Standing) trigger.Phase {
	// A new pull request is the news until the session needs the user, ends or is taken up again.
	pullIsNews := (now.Pull != before.Pull || last == trigger.PROpen) && now.Pull != 0 &&
		(now.Session == before.Session || now.Session.Live() && before.Session.Live())
	var phase trigger.Phase
	switch {
	case now.Session == "" && now.Waiting:
		return trigger.Working
	case now.Session == "":
		return trigger.Returned
	case now.Session == session.NeedsYou:
		phase = trigger.NeedsInput
	case pullIsNews, now.Session == session.Finished && now.Pull != 0:
		return trigger.PROpen
	case now.Session == session.Failed:
		return trigger.Failed
	case now.Session == session.Stopped:
		phase = trigger.Failed
	case now.Session == session.Finished:
		phase = trigger.NeedsInput
	default:
		phase = trigger.Working
	}
	// Putting a session away stops it, which is no failure.
	if now.PutAway {
		return trigger.Cleared
	}
	return phase
}

// atWork reports whether a phase needs the issue to be this computer's.
func atWork(phase trigger.Phase) bool { return trigger.DefaultStateLabels().Of(phase) != "" }

// claiming reports whether it has yet to be settled whose the issue is.
func claiming(c trigger.Claim) bool {
	p := c.Progress
	return c.Terms.Writes.StateLabels && p.Lost == "" && (!p.Held || p.Returning) && (atWork(c.Want) || len(p.Sent) > 0)
}

func assigning(c trigger.Claim) bool {
	return c.Terms.Writes.Assign && c.Standing.Launched && !c.Standing.PutAway && !c.Progress.Assigned
}

// pending reports whether GitHub may differ from what the claim wants.
func pending(c trigger.Claim) bool {
	p := c.Progress
	return p.Lost == "" && (claiming(c) || assigning(c) || len(p.Sent) > 0 || p.Held && p.Done != c.Want)
}
