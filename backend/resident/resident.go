// Package resident is the record of an onboarded repository and of its residents: numbered places that each
// keep one worktree warm for the next session. It decides what state they are in and which one a session
// takes, and touches neither the disk nor the database.
package resident

import (
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/stamp"
)

// RepoState is how an onboarded repository stands.
type RepoState string

// The states of a repository.
const (
	RepoOnboarding RepoState = "onboarding" // no resident is warm, and one is on its way
	RepoWarm       RepoState = "warm"
	RepoCold       RepoState = "cold" // registered without a resident
	RepoDegraded   RepoState = "degraded"
	RepoFailed     RepoState = "failed"
)

// Values lists every state.
func (RepoState) Values() []RepoState {
	return []RepoState{RepoOnboarding, RepoWarm, RepoCold, RepoDegraded, RepoFailed}
}

// State is how one resident stands.
type State string

// The states of a resident. The last two follow from the disk and the requested count, and are never stored.
const (
	Pending  State = "pending" // it has a place in the fleet, and has not begun to warm
	Warming  State = "warming"
	Warm     State = "warm"
	Failed   State = "failed"
	Degraded State = "degraded" // the disk has no room for it
	Retained State = "retained" // above the requested count: it keeps its place and gets no session
)

// Values lists every state.
func (State) Values() []State { return []State{Pending, Warming, Warm, Failed, Degraded, Retained} }

// Gone is the Tip of a branch that GitHub does not have.
const Gone = "gone"

// Registration says that a project's repository is onboarded.
type Registration struct {
	// ID is the project's.
	ID string
	// Ref is the branch that the residents follow, and that sessions start from unless they need another.
	Ref string
	// Requested is how many residents are kept warm. Zero is a cold registration.
	Requested      int
	InstallSeconds int
	// Toolchain is what the commands were detected from, such as "npm, from package-lock.json".
	Toolchain string
	// Tip is where the poller last found Ref, and Seen what Tip was when the last fetch began.
	Tip, Seen string
	ETag      string `gorm:"column:etag"`
	// SHA is the commit that was last fetched.
	SHA string
	// Problem is why the last clone or fetch failed.
	Problem     string
	ProblemKind fault.Kind
	// Told is the state that the user last heard of.
	Told RepoState
}

// Patience is how long the install may take.
func (r Registration) Patience() time.Duration { return time.Duration(r.InstallSeconds) * time.Second }

// Behind reports whether the ref has to be fetched.
func (r Registration) Behind() bool {
	if r.Tip != r.Seen && (r.Tip != r.SHA || r.Problem != "") {
		return true
	}
	return r.ProblemKind != fault.NotFound && (r.SHA == "" || r.Problem != "")
}

// Broken reports whether the problem will not pass by itself.
func (r Registration) Broken() bool {
	return r.Problem != "" && r.ProblemKind != fault.Offline && r.ProblemKind != fault.Unavailable && r.ProblemKind != fault.RateLimited
}

// Fetched notes the result of a fetch.
func (r *Registration) Fetched(sha string, failure error) {
	if r.Problem, r.ProblemKind = "", ""; failure != nil {
		r.Problem, r.ProblemKind = failure.Error(), fault.From(failure).Kind
	} else {
		r.SHA = sha
	}
}

// Resident keeps one worktree warm.
type Resident struct {
	ProjectID string `json:"-" gorm:"primaryKey"`
	Number    int    `json:"number" gorm:"primaryKey;autoIncrement:false"`
	State     State  `json:"state"`
	Reason    string `json:"reason,omitzero"`
	// Tree is the id of its worktree, if it has one, and Path that worktree's folder.
	Tree string `json:"-"`
	Path string `json:"path,omitzero"`
	// SHA and Install are the commit and the command with which it was last warmed, or failed to be.
	SHA     string `json:"sha,omitzero"`
	Install string `json:"-"`
	// Bytes is the size of its last warm worktree.
	Bytes int64 `json:"bytes"`
	// Needs is the free space to wait for after a warming that filled the disk.
	Needs int64 `json:"-"`
	// Log has the last lines of its newest warming, and Logged counts all of them.
	Log      []string   `json:"log,omitzero" gorm:"serializer:json"`
	Logged   int        `json:"logged,omitzero"`
	WarmedAt stamp.Time `json:"warmedAt,omitzero"`
	TakenAt  stamp.Time `json:"-"`
}

// Vacate forgets the resident's worktree, so that it warms another.
func (r *Resident) Vacate(reason string) {
	if r.State != Pending {
		r.State = Warming
	}
	r.Reason, r.Tree, r.Path, r.SHA, r.Needs = reason, "", "", "", 0
}

// Scrap is a worktree that nobody has any more.
type Scrap struct {
	Tree      string `gorm:"primaryKey"`
	ProjectID string
	Path      string
}
