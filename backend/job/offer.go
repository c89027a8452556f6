package job

import (
	"fmt"
	"strings"

	"switchboard/backend/stamp"
)

// Offered is a waiting job as an agent hears of it. Nothing in it was written by other people, since it can
// reach a model outside any fence.
type Offered struct {
	ID    string `json:"id"`
	State State  `json:"state"`
	// Trigger and Project are names.
	Trigger      string `json:"trigger"`
	Project      string `json:"project"`
	SessionLabel string `json:"sessionLabel"`
	// Number is that of the issue, the pull request or the run, if there is one.
	Number    int        `json:"number,omitzero"`
	CreatedAt stamp.Time `json:"createdAt"`
	ExpiresAt stamp.Time `json:"expiresAt"`
}

// String is the offer in one line.
func (o Offered) String() string {
	line := fmt.Sprintf("Job %s is waiting: trigger %q in project %q", o.ID, o.Trigger, o.Project)
	if o.Number != 0 {
		line += fmt.Sprintf(", about #%d", o.Number)
	}
	if o.SessionLabel != "" {
		line += fmt.Sprintf(", for the sessionLabel %q", o.SessionLabel)
	}
	return line + "."
}

// Summons is the text that wakes an agent.
func Summons(offers []Offered) string {
	var text strings.Builder
	for _, o := range offers {
		text.WriteString(o.String() + "\n")
	}
	return text.String() + "The user made these triggers, and set this session up to work on their jobs. Finish what you are doing first. " +
		"Then, for one job at a time, call Switchboard's update_trigger_job tool with the job's id, the action take and its sessionLabel if it has one. " +
		"The answer holds the user's instruction. Carry it out, and call the tool again with the action done or failed and a short result. " +
		"If taking is refused, leave that job alone."
}
