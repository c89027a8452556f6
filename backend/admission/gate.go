package admission

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/config"
	"switchboard/backend/hold"
	"switchboard/backend/session"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

// Gate is what stands between the queue and a launch.
type Gate struct {
	Settings config.Settings
	Holds    []hold.Hold
	// Today counts the automatic starts of the last 24 hours.
	Today int
	// SpentUSD is what all sessions have spent in the last 24 hours.
	SpentUSD float64
	// Active are the sessions that have left the queue and not ended.
	Active []session.Session
}

// Candidate is a queued session and what is known of its surroundings.
type Candidate struct {
	Session session.Session
	Host    string
	// First is true until the session has been admitted once, and again for each round of follow-up. One that only
	// resumes is not a new start.
	First bool
	// FolderProblem says why the project folder is not fit for it to start in by itself, if it is not.
	FolderProblem string
	Insist        Insistence
	// DayUSD is its trigger's cap on a day's spend, if it has one, and SpentUSD what counts against that.
	DayUSD, SpentUSD float64
}

// Insistence is how far a person has asked for a start to go ahead.
type Insistence int

// The degrees of insistence.
const (
	// InTurn waits for everything.
	InTurn Insistence = iota
	// Asked passes the limits on how much runs, and finds out for itself whether the network is back.
	Asked
	// Now also passes the holds. Only the project folder's one seat cannot be passed.
	Now
)

// Verdict says why a candidate stays in the queue. The zero value admits it.
type Verdict struct {
	Reason string
	// Capped is true when the reason is the app's cap on automatic starts.
	Capped bool
	// Spent is true when the reason is a cap on spend: that of the trigger SpentBy, or else the app's.
	Spent   bool
	SpentBy string
}

// Admit decides on a candidate and, if it may go, counts it.
func (g *Gate) Admit(c Candidate) Verdict {
	verdict := g.judge(c)
	if verdict.Reason == "" {
		g.Active = append(g.Active, c.Session)
		if c.Session.Automatic && c.First {
			g.Today++
		}
	}
	return verdict
}

// AtFocusLimit reports whether one more session would pass the focus limit.
func (g *Gate) AtFocusLimit() bool {
	return g.Settings.FocusLimit > 0 && len(g.Active) >= g.Settings.FocusLimit
}

func (g *Gate) judge(c Candidate) Verdict {
	s := c.Session
	if inFolder(s) && slices.ContainsFunc(g.Active, func(a session.Session) bool { return inFolder(a) && a.ProjectID == s.ProjectID }) {
		return Verdict{Reason: "another session has the project folder"}
	}
	if c.Insist == Now {
		return Verdict{}
	}
	if i := slices.IndexFunc(g.Holds, c.heldBy); i >= 0 {
		return Verdict{Reason: g.Holds[i].Summary}
	}
	if c.Insist == Asked {
		return Verdict{}
	}
	automatic := 0
	for _, a := range g.Active {
		if a.Automatic {
			automatic++
		}
	}
	switch {
	case s.Automatic && c.First && g.Settings.DollarsPerDay > 0 && g.SpentUSD >= float64(g.Settings.DollarsPerDay):
		return Verdict{Reason: fmt.Sprintf("$%d a day is the limit", g.Settings.DollarsPerDay), Spent: true}
	case s.Automatic && c.First && c.DayUSD > 0 && c.SpentUSD >= c.DayUSD:
		return Verdict{Reason: fmt.Sprintf("%s a day is the limit of %s", trigger.Dollars(c.DayUSD), s.TriggerName), Spent: true, SpentBy: s.TriggerID}
	case s.Automatic && c.First && g.Today >= g.Settings.AutoPerDay:
		return Verdict{Reason: fmt.Sprintf("%s a day is the limit", english.Plural(g.Settings.AutoPerDay, "automatic start", "")), Capped: true}
	case s.Automatic && automatic >= g.Settings.AutoAtOnce:
		return Verdict{Reason: fmt.Sprintf("%s at once is the limit", english.Plural(g.Settings.AutoAtOnce, "automatic session", "")), Capped: true}
	case g.AtFocusLimit():
		return Verdict{Reason: fmt.Sprintf("the focus limit is %d", g.Settings.FocusLimit)}
	case inFolder(s):
		return Verdict{Reason: c.FolderProblem}
	}
	return Verdict{}
}

func (c Candidate) heldBy(h hold.Hold) bool {
	switch h.Kind {
	case hold.Usage, hold.SignIn:
		return h.Scope == c.Session.Choices.Profile && config.OnClaude(c.Session.Choices.Model)
	case hold.Offline:
		return h.Scope == c.Host && c.Insist == InTurn
	case hold.Disk, hold.Config:
		return true
	default:
		return false
	}
}

func inFolder(s session.Session) bool { return s.Choices.Workspace == workspace.Folder }
