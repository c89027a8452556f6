package trigger

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"switchboard/backend/fault"
	"switchboard/backend/source"
)

// Writes is what a trigger on issues may change on GitHub. The zero value is nothing.
type Writes struct {
	// StateLabels keeps one of Labels on the issue, and takes the trigger's own label off.
	StateLabels bool        `json:"stateLabels"`
	Labels      StateLabels `json:"labels,omitzero"`
	// Assign assigns an issue that has no assignee to gh's account when its work starts.
	Assign bool `json:"assign"`
}

// StateLabels names the label for each state of the work.
type StateLabels struct {
	Working    string `json:"working"`
	NeedsInput string `json:"needsInput"`
	PROpen     string `json:"prOpen"`
	Failed     string `json:"failed"`
}

// DefaultStateLabels returns the names that the labels have until they are renamed.
func DefaultStateLabels() StateLabels {
	return StateLabels{"switchboard: working", "switchboard: needs input", "switchboard: pr open", "switchboard: failed"}
}

// Names returns the labels in force: the trigger's own, or the default for one that it does not name.
func (w Writes) Names() StateLabels {
	own, usual := w.Labels, DefaultStateLabels()
	name := func(own, usual string) string { return cmp.Or(strings.TrimSpace(own), usual) }
	return StateLabels{name(own.Working, usual.Working), name(own.NeedsInput, usual.NeedsInput), name(own.PROpen, usual.PROpen), name(own.Failed, usual.Failed)}
}

func (w Writes) clean(filter source.Filter) (Writes, error) {
	switch {
	case filter.Issues == nil && (w.StateLabels || w.Assign):
		return w, fault.Field("writes", "Only a trigger on issues has anything to do on GitHub.")
	case filter.Issues == nil:
		return Writes{}, nil
	case w.Assign && filter.Issues.Assignee != "":
		return w, fault.Field("writes.assign", "Every issue that this trigger picks up already has an assignee. Turn assigning off, or look for a label only.")
	}
	if w.Labels = w.Names(); w.StateLabels {
		taken := map[string]bool{strings.ToLower(filter.Issues.Label): true}
		for _, l := range [][2]string{{"working", w.Labels.Working}, {"needsInput", w.Labels.NeedsInput}, {"prOpen", w.Labels.PROpen}, {"failed", w.Labels.Failed}} {
			field, name := "writes.labels."+l[0], l[1]
			if utf8.RuneCountInString(name) > maxLabel {
				return w, fault.Field(field, "GitHub's labels have at most %d characters.", maxLabel)
			}
			if taken[strings.ToLower(name)] {
				return w, fault.Field(field, "%q is used twice. Each state needs a label of its own, other than the one that the trigger looks for.", name)
			}
			taken[strings.ToLower(name)] = true
		}
	}
	if w.Labels == DefaultStateLabels() {
		w.Labels = StateLabels{}
	}
	return w, nil
}
