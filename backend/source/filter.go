package source

import "switchboard/backend/stamp"

// Filter is what a trigger looks for. Exactly the part that belongs to Kind is set.
type Filter struct {
	Kind     Kind            `json:"kind"`
	CI       *CIFilter       `json:"ci,omitzero"`
	Issues   *IssuesFilter   `json:"issues,omitzero"`
	Card     *CardFilter     `json:"card,omitzero"`
	Comment  *CommentFilter  `json:"comment,omitzero"`
	MCP      *MCPFilter      `json:"mcp,omitzero"`
	Schedule *ScheduleFilter `json:"schedule,omitzero"`
}

// CIFilter picks failed workflow runs.
type CIFilter struct {
	// Branch is empty for the repository's default branch.
	Branch string `json:"branch"`
	// Workflows holds names or file names, in any letter case. Empty means all.
	Workflows []string `json:"workflows"`
	// Cancelled also counts cancelled runs, which is how a job that hangs ends.
	Cancelled bool `json:"cancelled"`
	// Mine is Only my commits: it leaves out the runs that someone other than gh's account set off.
	Mine bool `json:"mine,omitzero"`
}

// Me stands for the account that gh is signed in with.
const Me = "me"

// IssuesFilter picks open issues. At least one of Label and Assignee is set.
type IssuesFilter struct {
	Label string `json:"label"`
	// Assignee is Me, a login or empty.
	Assignee string `json:"assignee"`
	// Anyone turns Only from collaborators off.
	Anyone bool `json:"anyone"`
	// TrustMyLabel lets a stranger's issue start when gh's account put the label on it.
	TrustMyLabel bool `json:"trustMyLabel,omitzero"`
}

// CardFilter picks cards that move to a status, or that get a label. Exactly one of Status and Label is set.
type CardFilter struct {
	// Board is OWNER/NUMBER, and goes with Status.
	Board  string `json:"board,omitzero"`
	Status string `json:"status,omitzero"`
	// StatusID is GitHub's, and outlasts a change of the status's name. It is filled in when the trigger is saved.
	StatusID string `json:"statusId,omitzero"`
	Label    string `json:"label,omitzero"`
	// Mine is Cards assigned to me.
	Mine bool `json:"mine"`
	// Anyone turns Only from collaborators off.
	Anyone bool `json:"anyone"`
}

// CommentFilter picks the user's own comments that say "/claude NAME".
type CommentFilter struct {
	// Name is always the trigger's own.
	Name string `json:"name"`
	// Mine is Cards assigned to me.
	Mine bool `json:"mine"`
	// Anyone turns Only from collaborators off.
	Anyone bool `json:"anyone"`
}

// MCPFilter picks changes of the resources of one MCP server.
type MCPFilter struct {
	Server string `json:"server"`
	// Resource is an address, or a pattern with * in it.
	Resource string `json:"resource"`
	// Expression, if there is one, narrows the changes to those that make it true.
	Expression string `json:"expression"`
	// EverySeconds is the pause between reads of a server that does not push. Zero is a minute.
	EverySeconds int `json:"everySeconds,omitzero"`
}

// Repeat is how often a schedule comes due.
type Repeat string

// The ways to repeat.
const (
	Once     Repeat = "once"
	Daily    Repeat = "daily"
	Weekdays Repeat = "weekdays"
	Weekly   Repeat = "weekly"
	Monthly  Repeat = "monthly"
	Cron     Repeat = "cron"
)

// Values lists every way.
func (Repeat) Values() []Repeat { return []Repeat{Once, Daily, Weekdays, Weekly, Monthly, Cron} }

// ScheduleFilter picks times on the clock of a zone. Only the parts that Repeat needs are kept.
type ScheduleFilter struct {
	Repeat Repeat `json:"repeat"`
	// Zone is a name such as Europe/Brussels. It is this computer's if it is left empty, and is then stored.
	Zone string `json:"zone"`
	// Time is such as 08:00, for all but Cron.
	Time string `json:"time,omitzero"`
	// Date is such as 2030-01-31, for Once. At is the same moment, and may be given in place of Date and Time.
	Date string     `json:"date,omitzero"`
	At   stamp.Time `json:"at,omitzero"`
	// Days are those of Weekly, from 0 for Sunday to 6.
	Days []int `json:"days,omitzero"`
	// Day is that of Monthly. A month's last day stands in for one that it lacks.
	Day int `json:"day,omitzero"`
	// Cron has the five usual fields.
	Cron string `json:"cron,omitzero"`
}
