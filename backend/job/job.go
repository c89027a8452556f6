// Package job holds work that is handed to an agent that the user already has open: its record, its states
// and its limits. It is pure. A job is taken by one agent at most, and none stays open for ever.
package job

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"switchboard/backend/fault"
	"switchboard/backend/principal"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
)

// State is where a job stands.
type State string

// The states of a job.
const (
	Waiting   State = "waiting"
	Taken     State = "taken"
	Done      State = "done"
	Failed    State = "failed"
	Expired   State = "expired"
	Cancelled State = "cancelled"
	Skipped   State = "skipped"
)

// Values lists every state.
func (State) Values() []State {
	return []State{Waiting, Taken, Done, Failed, Expired, Cancelled, Skipped}
}

// Open reports whether the job has yet to end.
func (s State) Open() bool { return s == Waiting || s == Taken }

// Outcome is how the start of a job in this state has ended, or nothing if it has not.
func (s State) Outcome() session.State {
	switch s {
	case Waiting, Taken:
		return ""
	case Done:
		return session.Finished
	case Failed:
		return session.Failed
	default:
		return session.Stopped
	}
}

// Job is a note that says "do this on that card".
type Job struct {
	ID        string `json:"id"`
	EventID   string `json:"eventId"`
	TriggerID string `json:"triggerId"`
	ProjectID string `json:"projectId"`
	State     State  `json:"state"`
	// Reason says why it was skipped, cancelled or given up.
	Reason       string              `json:"reason"`
	SessionLabel string              `json:"sessionLabel"`
	TakenBy      principal.Principal `json:"takenBy,omitzero"`
	// SessionID is the session that Run here started.
	SessionID string     `json:"sessionId,omitzero"`
	CreatedAt stamp.Time `json:"createdAt"`
	TakenAt   stamp.Time `json:"takenAt,omitzero"`
	EndedAt   stamp.Time `json:"endedAt,omitzero"`
	// Result is what its agent reported, as plain text.
	Result string `json:"result"`
	// Instruction is the trigger's as it stood, with the event's fields in place. Only taking hands it out.
	Instruction string `json:"-"`

	TriggerName string `json:"triggerName" gorm:"->"`
	// Title and URL are the event's.
	Title string `json:"title" gorm:"->"`
	URL   string `json:"url" gorm:"->"`
}

// Change is something that happens to a job.
type Change string

// The changes.
const (
	Take    Change = "take"
	RunHere Change = "run-here"
	Finish  Change = "finish"
	Fail    Change = "fail"
	Cancel  Change = "cancel"
	Skip    Change = "skip" // its reason has gone away
	Expire  Change = "expire"
)

// Patience is how long a job waits to be taken, and then how long for its taker's report.
const Patience = 24 * time.Hour

// Deadline is when the job expires. It is zero for one that has ended, or that ends with its session.
func (j *Job) Deadline() stamp.Time {
	switch {
	case j.State == Waiting:
		return j.CreatedAt.Add(Patience)
	case j.State == Taken && j.SessionID == "":
		return j.TakenAt.Add(Patience)
	}
	return 0
}

// Apply makes a change and reports whether it applied. If not, the job is as it was.
func (j *Job) Apply(change Change, reason string, now stamp.Time) bool {
	overdue := j.Deadline() != 0 && now >= j.Deadline()
	// A report that comes late is still the truth about the work.
	reportable := j.State == Taken || j.State == Expired && j.TakenAt != 0
	var next State
	var applies bool
	switch change {
	case Take:
		next, applies = Taken, j.State == Waiting && !overdue
	case RunHere:
		next, applies = Taken, j.State == Waiting || j.State == Expired
	case Finish:
		next, applies = Done, reportable
	case Fail:
		next, applies = Failed, reportable
	case Cancel:
		next, applies = Cancelled, j.State.Open()
	case Skip:
		next, applies = Skipped, j.State == Waiting
	case Expire:
		next, applies, reason = Expired, overdue, "nobody took it within 24 hours"
		if j.State == Taken {
			reason = "its agent did not report within 24 hours"
		}
	}
	if !applies {
		return false
	}
	j.State, j.Reason, j.EndedAt = next, reason, now
	if next == Taken {
		j.TakenAt, j.EndedAt = now, 0
	}
	return true
}

// Follow ends a job as its session has ended, and reports whether it did.
func (j *Job) Follow(state session.State, detail string, now stamp.Time) bool {
	switch state {
	case session.Finished:
		return j.Apply(Finish, "", now)
	case session.Failed:
		return j.Apply(Fail, detail, now)
	case session.Stopped:
		return j.Apply(Cancel, "its session was stopped", now)
	default:
		return false
	}
}

// For reports whether a session with that label, or with none, may take the job.
func (j *Job) For(label string) bool {
	return j.SessionLabel == "" || strings.EqualFold(j.SessionLabel, strings.TrimSpace(label))
}

// MaxResult is the most characters of a report.
const MaxResult = 4000

// CheckResult refuses a report that is too long.
func CheckResult(text string) error {
	if n := utf8.RuneCountInString(text); n > MaxResult {
		return fault.Field("result", "The result has %d characters, and the limit is %d. Report again with a summary.", n, MaxResult)
	}
	return nil
}

// PlainResult keeps the lines of a report, without control or direction marks, cut to the limit.
func PlainResult(text string) string {
	plain := []rune(strings.TrimSpace(strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)))
	if len(plain) > MaxResult {
		return string(plain[:MaxResult-1]) + "…"
	}
	return string(plain)
}
