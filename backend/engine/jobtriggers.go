package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/job"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// JobListener says which session would take jobs.
type JobListener struct {
	Project string `json:"project,omitzero"`
	// Folders keep the jobs without a session label to the projects that are there.
	Folders      []string `json:"folders,omitzero"`
	SessionLabel string   `json:"sessionLabel,omitzero"`
}

// JobOffers lists the waiting jobs that a session may take, oldest first.
func (e *Engine) JobOffers(_ context.Context, in JobListener) ([]job.Offered, error) {
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return nil, err
	}
	return e.jobOffers(projectID, func(j store.WaitingJob) bool {
		return j.For(in.SessionLabel) && (len(in.Folders) == 0 || j.SessionLabel != "" || slices.Contains(in.Folders, j.ProjectPath))
	})
}

func (e *Engine) jobOffers(projectID string, wanted func(store.WaitingJob) bool) (offers []job.Offered, err error) {
	waiting, err := e.store.WaitingJobs(e.now())
	for _, j := range waiting {
		if (projectID == "" || j.ProjectID == projectID) && wanted(j) {
			offers = append(offers, job.Offered{
				ID: j.ID, State: j.State, Trigger: j.TriggerName, Project: j.ProjectName, SessionLabel: j.SessionLabel,
				Number: j.Number, CreatedAt: j.CreatedAt, ExpiresAt: j.Deadline(),
			})
		}
	}
	return offers, err
}

// TriggerSummary is a trigger without its instruction.
type TriggerSummary struct {
	ID           string            `json:"id"`
	Name         string            `json:"name"`
	ProjectID    string            `json:"projectId"`
	Filter       source.Filter     `json:"filter"`
	Starts       session.StartKind `json:"starts"`
	SessionLabel string            `json:"sessionLabel,omitzero"`
	Paused       bool              `json:"paused"`
	PausedReason string            `json:"pausedReason,omitzero"`
}

func summarise(t trigger.Trigger) TriggerSummary {
	return TriggerSummary{
		ID: t.ID, Name: t.Name, ProjectID: t.ProjectID, Filter: t.Filter, Starts: t.Starts(),
		SessionLabel: cmp.Or(t.Job, &job.Start{}).SessionLabel, Paused: t.Paused, PausedReason: t.PausedReason,
	}
}

// ListJobTriggers asks what an agent could work on.
type ListJobTriggers struct {
	Project string `json:"project,omitzero" jsonschema:"A project's name or id. Leave it out for all projects."`
}

// TriggersAndJobs is the triggers, and the jobs that wait, oldest first.
type TriggersAndJobs struct {
	Triggers []TriggerSummary `json:"triggers"`
	Jobs     []job.Offered    `json:"jobs"`
}

// JobTriggers lists the triggers and the waiting jobs.
func (e *Engine) JobTriggers(_ context.Context, in ListJobTriggers) (out TriggersAndJobs, err error) {
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return out, err
	}
	triggers, err := e.store.AllTriggers()
	if err != nil {
		return out, err
	}
	for _, t := range triggers {
		if projectID == "" || t.ProjectID == projectID {
			out.Triggers = append(out.Triggers, summarise(t))
		}
	}
	out.Jobs, err = e.jobOffers(projectID, func(store.WaitingJob) bool { return true })
	return out, err
}

// JobWhen is the card event that a trigger waits for.
type JobWhen string

// Values lists every such event.
func (JobWhen) Values() []JobWhen { return []JobWhen{"status", "label", "comment"} }

// JobCards says whose cards count.
type JobCards string

// Values lists both choices.
func (JobCards) Values() []JobCards { return []JobCards{"any", "mine"} }

// SaveJobTrigger is a card trigger in few words. In a change, what is left out stays as it is.
type SaveJobTrigger struct {
	ID           string   `json:"id,omitzero" jsonschema:"The id or name of the trigger to change. Leave it out to make a new one."`
	Project      string   `json:"project,omitzero" jsonschema:"For a new trigger: the project's name or id. It can be left out if there is only one."`
	Name         string   `json:"name,omitzero" jsonschema:"Up to 60 characters. A comment trigger fires on /claude followed by this name."`
	When         JobWhen  `json:"when,omitzero" jsonschema:"status: a card moves to a status. label: a label is added. comment: the user comments /claude NAME."`
	Board        string   `json:"board,omitzero" jsonschema:"With status: the GitHub Projects board, as OWNER/NUMBER."`
	Status       string   `json:"status,omitzero" jsonschema:"The status's name, such as In review."`
	Label        string   `json:"label,omitzero" jsonschema:"The name of the label on GitHub."`
	Cards        JobCards `json:"cards,omitzero" jsonschema:"any, which is the default, or mine for cards assigned to the user."`
	SessionLabel *string  `json:"sessionLabel,omitzero" jsonschema:"Only a session with this label takes the jobs. Empty for any session."`
	Instruction  string   `json:"instruction,omitzero" jsonschema:"What the agent should do with the card, in up to 2000 characters."`
}

// SaveJobTrigger makes a trigger that makes jobs, or changes a trigger. Whoever asks, it is off afterwards.
func (e *Engine) SaveJobTrigger(ctx context.Context, in SaveJobTrigger) (out TriggerSummary, err error) {
	t := trigger.Trigger{Draft: trigger.Draft{Job: &job.Start{}, AtOnce: trigger.DefaultAtOnce, MayWait: trigger.DefaultMayWait}}
	if in.ID != "" {
		if t, err = e.store.Trigger(in.ID); err != nil {
			return out, err
		}
	}
	draft, err := in.onto(t.Draft)
	if err != nil {
		return out, err
	}
	if in.ID != "" {
		t, err = e.UpdateTrigger(ctx, UpdateTrigger{ID: t.ID, Draft: draft})
	} else if in.Project, err = e.namedOrOnlyProject(in.Project); err == nil {
		t, err = e.CreateTrigger(ctx, CreateTrigger{Project: in.Project, Draft: draft})
	}
	if err == nil && !t.Paused {
		t, err = e.editTrigger(ctx, t.ID, func(tx *store.Tx, t trigger.Trigger) error {
			return dispatch.Pause(tx, t, "Proposed through save_trigger. Check it, then resume.")
		})
	}
	return summarise(t), err
}

func (e *Engine) namedOrOnlyProject(ref string) (string, error) {
	if ref != "" {
		return ref, nil
	}
	projects, err := e.store.AllProjects()
	if err != nil {
		return "", err
	}
	if len(projects) != 1 {
		return "", fault.Field("project", "Say which project the trigger is for. `switchboard project list` shows them.")
	}
	return projects[0].ID, nil
}

func (in SaveJobTrigger) onto(d trigger.Draft) (_ trigger.Draft, err error) {
	d.Name, d.Prompt = cmp.Or(in.Name, d.Name), cmp.Or(in.Instruction, d.Prompt)
	switch {
	case strings.TrimSpace(d.Prompt) == "" && d.Job != nil:
		return d, fault.Field("instruction", "The instruction is empty. Write what the agent should do.")
	case in.SessionLabel != nil && d.Job != nil:
		d.Job = &job.Start{SessionLabel: *in.SessionLabel}
	case in.SessionLabel != nil && *in.SessionLabel != "":
		return d, fault.Field("sessionLabel", "%s does not make jobs, so it has no session label. Leave that out.", d.Name)
	}
	if d.Filter.Kind == "" || in.When != "" || in.Cards != "" || in.Board+in.Status+in.Label != "" {
		d.Filter, err = in.filter(d.Filter)
	}
	return d, err
}

func (in SaveJobTrigger) filter(was source.Filter) (source.Filter, error) {
	old := *cmp.Or(was.Card, &source.CardFilter{})
	if was.Comment != nil {
		old.Mine, old.Anyone = was.Comment.Mine, was.Comment.Anyone
	}
	card := source.CardFilter{Mine: in.Cards == "mine" || in.Cards == "" && old.Mine, Anyone: old.Anyone}
	when := cmp.Or(in.When, whenOf(in.Status, in.Label), whenOf(old.Status, old.Label))
	switch {
	case in.Cards != "" && in.Cards != "any" && in.Cards != "mine":
		return was, fault.Field("cards", "Cards cannot be %q. Use any or mine.", prompt.Line(string(in.Cards), 40))
	case in.Label != "" && when != "label", in.Board+in.Status != "" && when != "status":
		return was, fault.Field("when", "A trigger waits for one thing. Give a board and a status, or a label, or neither for a comment.")
	case when == "comment", when == "" && was.Comment != nil:
		return source.Filter{Kind: source.KindComment, Comment: &source.CommentFilter{Mine: card.Mine, Anyone: card.Anyone}}, nil
	case when == "label":
		card.Label = cmp.Or(in.Label, old.Label)
	case when == "status":
		card.Board, card.Status = cmp.Or(in.Board, old.Board), cmp.Or(in.Status, old.Status)
		if card.Board == old.Board && card.Status == old.Status {
			card.StatusID = old.StatusID
		}
	default:
		return was, fault.Field("when", "Say when the trigger fires: status, label or comment.")
	}
	return source.Filter{Kind: source.KindCard, Card: &card}, nil
}

func whenOf(status, label string) JobWhen {
	switch {
	case status != "":
		return "status"
	case label != "":
		return "label"
	}
	return ""
}
