package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/fault"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// ErrWhichProject refuses a start that names no project, in a channel that is bound to none. No other fault of
// sessions.start is about the field "project", so a client can tell this one and ask.
var ErrWhichProject = fault.Field("project", "Say where to work: name a project, or begin the message with `in OWNER/REPO:`.")

// whereabouts is where a call is made. Either part may be empty.
type whereabouts struct {
	project project.Project
	slack   string
}

// locate takes a project, a channel or both. A channel is a project, or a Slack channel with the project that it is bound to.
func locate(q store.Queries, projectRef, channel string) (at whereabouts, err error) {
	id, isSlack := strings.CutPrefix(channel, "slack:")
	if isSlack {
		if id = strings.ToUpper(id); id == "" || len(id) > 40 || strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != "" {
			return at, fault.Field("channel", "That is not a Slack channel's id. Write it as slack:C0123ABCD; Slack shows the id under the channel's details.")
		}
		at.slack = "slack:" + id
		scope, err := q.Scope(store.SlackScope(at.slack))
		if err != nil {
			return at, err
		}
		channel = scope.ProjectID
	}
	if ref := cmp.Or(projectRef, channel); ref != "" {
		at.project, err = q.Project(ref)
	}
	return at, err
}

// readMessage takes the directives off a sender's own text, and returns the project that it names, or else here.
func readMessage(q store.Queries, text string, here project.Project) (defaults.Message, project.Project, error) {
	m, err := defaults.Read(text)
	repo := m.Repo
	if repo == "" && here.ID == "" {
		repo = defaults.FindPull(m.Text).Repo
	}
	if err != nil || repo == "" || strings.EqualFold(repo, here.Repo) {
		return m, here, err
	}
	all, err := q.AllProjects()
	if i := slices.IndexFunc(all, func(p project.Project) bool { return strings.EqualFold(p.Repo, repo) }); i >= 0 {
		return m, all[i], nil
	}
	if err != nil || m.Repo == "" {
		return m, here, err
	}
	// "in src/main.go: fix the typo" names a file.
	if _, err := os.Stat(filepath.Join(here.Path, repo)); err == nil && here.ID != "" {
		m.Text, m.Repo = strings.TrimSpace("in "+repo+": "+m.Text), ""
		return m, here, nil
	}
	var known []string
	for _, p := range all {
		if p.Repo != "" && len(known) < 10 && !slices.Contains(known, p.Repo) {
			known = append(known, p.Repo)
		}
	}
	return m, here, fault.New(fault.NotFound, "No project has the repository %.100s. Add its checkout with `switchboard project add`%s.",
		repo, strings.TrimSuffix(", or use "+english.WordSeries(known, "or"), ", or use "))
}

// under returns choices with a message's directives over them.
func under(c session.Choices, m defaults.Message) session.Choices {
	c.Agent, c.Model, c.Effort = cmp.Or(m.Picked.Agent, c.Agent), cmp.Or(m.Picked.Model, c.Model), cmp.Or(m.Picked.Effort, c.Effort)
	return c
}

// permit checks that the caller may set a session going with these choices.
func (e *Engine) permit(ctx context.Context, q store.Queries, s session.Session, choices session.Choices) error {
	file, err := e.config.File()
	if err != nil {
		return err
	}
	p, err := q.Project(s.ProjectID)
	if err != nil {
		return err
	}
	was, _ := config.SplitModel(s.Choices.Model)
	if now, _ := config.SplitModel(choices.Model); now != was && s.Resumable && file.CheckModel(choices.Model) == nil {
		return fault.Field("choices.model", "This conversation is kept by the provider %s, and cannot move to %s. Pick another of its models, or start a new session.", was, now)
	}
	return file.Permit(principal.From(ctx), choices, p.Repo)
}

// steer applies the directives of a follow-up to its session, and returns the rest of the text.
func (e *Engine) steer(ctx context.Context, tx *store.Tx, s session.Session, text string) (string, error) {
	file, err := e.config.File()
	if err != nil {
		return "", err
	}
	here, err := tx.Project(s.ProjectID)
	if err != nil {
		return "", err
	}
	m, named, err := readMessage(tx.Queries, text, here)
	if err := cmp.Or(err, file.CheckChoices(under(session.Choices{}, m))); err != nil {
		return "", err
	}
	thread := defaults.History(s.Choices)
	switch {
	case named.ID != here.ID:
		return "", fault.Field("text", "This session works in %s, and cannot move to %s. Start a new one there.", here.Name, named.Repo)
	case cmp.Or(m.Picked.Agent, thread.Agent) != thread.Agent:
		return "", fault.Field("text", "This session's agent is %s, and that cannot change. Start a new session with agent:%s.", thread.Agent, m.Picked.Agent)
	}
	choices := defaults.Resolve(defaults.Layers{Directive: m.Picked, Thread: thread, File: file}).Onto(s.Choices)
	if err := e.permit(ctx, tx.Queries, s, choices); err != nil || m.Picked.Model+m.Picked.Effort == "" {
		return m.Text, err
	}
	s.Choices = choices
	if err := tx.SaveSession(s); err != nil || s.Progress == nil {
		return m.Text, err
	}
	// Each step of a run begins from the start's choices.
	start, err := tx.Start(s.StartID)
	if err != nil {
		return "", err
	}
	start.Frozen.Choices = under(start.Frozen.Choices, m)
	return m.Text, tx.SaveStart(start)
}
