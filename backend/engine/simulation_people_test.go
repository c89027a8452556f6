package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/stretchr/testify/require"

	"switchboard/backend/config"
	"switchboard/backend/job"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/project"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/trigger"
)

// model is what the people of a week have done, and what they have seen start. It takes no key from the engine.
type model struct {
	repos    []*simRepo
	triggers []*simTrigger
	limits   config.Settings
	// unlisted shows the runs that GitHub lists late.
	unlisted []func()
	counter  int
	work     []*simWork
}

type simRepo struct {
	*fakegithub.Repo
	project project.Project
	board   *fakegithub.Board
	cards   []*simCard
}

type simCard struct {
	number    int
	closed    bool
	touchedAt time.Time
	// happenings are those of all triggers.
	happenings []*happening
}

type simTrigger struct {
	trigger.Trigger
	repo *simRepo
	// minute is a schedule's. content is a resource's, and served what was last read of it.
	minute          int
	content, served string
	made            time.Time
	// deafUntil is when it last took a baseline after a pause.
	deaf       bool
	deafUntil  time.Time
	happenings []*happening
	// macroRuns has the time of each by the computer's clock, and notices counts them by their event's title.
	macroRuns []time.Time
	notices   map[string]int
}

func (t *simTrigger) uri() string { return "sim://" + t.Name }

// happening is something that a trigger should hear of.
type happening struct {
	trigger *simTrigger
	// what is its card's number, its commit or its resource's content. It is empty for a schedule.
	what string
	at   time.Time
	card *simCard
	// undone is true once it has been taken back or overtaken, after which the engine may not have seen it.
	undone bool
	run    int64
}

func (w *week) serial() int {
	w.counter++
	return w.counter
}

func (w *week) furnish() {
	w.limits = config.Defaults()
	w.limits.MinFreeMB, w.limits.AutoAtOnce = 0, 1+w.dice.IntN(min(*simTriggers/2, 10))
	w.limits.AutoPerDay, w.limits.MacrosPerDay = 2+w.dice.IntN(*simTriggers**simMoments/16), 1+w.dice.IntN(*simTriggers**simMoments/32)
	ask(w, w.engine.UpdateSettings, w.limits)
	server := ask(w, w.engine.AddServer, mcp.Definition{Name: "sim", URL: "http://127.0.0.1/mcp"})
	w.write(func(tx *store.Tx) error {
		stored, err := tx.Server(server.ID)
		stored.Approved = true
		return cmp.Or(err, tx.SaveServer(stored))
	})
	for i := range *simRepos {
		name := fmt.Sprint("repo", i)
		r := &simRepo{Repo: w.github.AddRepo("acme/" + name), board: w.github.AddBoard("acme", name, "Todo", "Ready")}
		w.repos = append(w.repos, r)
		r.project = project.Project{
			ID: store.NewID(), Name: name, Path: string(w.home) + "/" + name, Host: fakegithub.Host, Repo: r.Name(), Remote: "origin", DefaultBranch: "main",
		}
		w.write(func(tx *store.Tx) error { return tx.SaveProject(r.project) })
	}
	for i := range *simTriggers {
		w.addTrigger(i)
	}
}

// addTrigger takes the eight ways to listen in turn. A trigger's name is also its label, workflow or command.
func (w *week) addTrigger(i int) {
	t := &simTrigger{repo: pick(w, w.repos...), made: w.wall.Now(), notices: map[string]int{}}
	if i < len(w.repos) {
		t.repo = w.repos[i]
	}
	t.Name = fmt.Sprint("t", i)
	d := trigger.Draft{Name: t.Name, Prompt: "Work.", AtOnce: 1 + w.dice.IntN(2), MayWait: pick(w, 1, 10)}
	t.repo.AddLabel(t.Name)
	switch i % 8 {
	case 0:
		d.Filter, d.Writes.StateLabels = source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: t.Name}}, true
	case 1:
		d.Filter = source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: t.Name}}
	case 2:
		t.repo.AddWorkflow(t.Name)
		d.Filter = source.Filter{Kind: source.KindCI, CI: &source.CIFilter{Workflows: []string{t.Name}}}
	case 3:
		d.Filter = source.Filter{Kind: source.KindCard, Card: &source.CardFilter{Label: t.Name}}
	case 4:
		d.Filter = source.Filter{Kind: source.KindCard, Card: &source.CardFilter{Board: t.repo.board.Name(), Status: "Ready"}}
	case 5:
		d.Filter = source.Filter{Kind: source.KindComment}
	case 6:
		t.content = "at first"
		w.addResource(t)
		d.Filter = source.Filter{Kind: source.KindMCP, MCP: &source.MCPFilter{Server: "sim", Resource: t.uri()}}
	case 7:
		t.minute = 1 + w.dice.IntN(59)
		d.Filter = source.Filter{Kind: source.KindSchedule, Schedule: &source.ScheduleFilter{Repeat: source.Cron, Zone: "UTC", Cron: fmt.Sprint(t.minute, " */12 * * *")}}
	}
	switch kind := w.dice.IntN(4); {
	case d.Writes.StateLabels:
	case kind == 0:
		d.Job = &job.Start{}
	case kind == 1:
		d.Prompt, d.Steps = "", []macro.Step{{Kind: macro.Notify, Title: t.Name, Body: "{{event.title}}"}}
	}
	id := fmt.Sprintf("t%011d", i) // ids settle ties, and random ones depend on how many others were drawn first
	// CreateTrigger would first read the checkout, of which there is none. With no grants, the trigger is saved paused.
	t.Trigger = ask(w, func(ctx context.Context, p project.Project) (trigger.Trigger, error) {
		proposed, err := w.engine.saveTrigger(ctx, p, trigger.Trigger{ID: id, ProjectID: p.ID}, d)
		if err != nil {
			return proposed, err
		}
		return w.engine.ResumeTrigger(ctx, Ref{proposed.ID})
	}, t.repo.project)
	require.NotZero(w.t, t.BaselineAt, t.CheckError)
	w.note("trigger %s on %s: %s starts a %s, %d at once", t.Name, t.repo.Name(), t.Filter.Kind, t.Starts(), t.AtOnce)
	if w.triggers = append(w.triggers, t); i == *simTriggers-1 {
		w.pass(2 * time.Second)
	}
}

// happen has someone do one thing that a trigger watches for, or take one back.
func (w *week) happen() {
	t := pick(w, w.triggers...)
	if w.chance(4) {
		t = w.triggers[8*w.dice.IntN((len(w.triggers)+7)/8)] // one that keeps state labels
	}
	switch t.Filter.Kind {
	case source.KindSchedule:
	case source.KindMCP:
		t.undo(nil)
		t.content = fmt.Sprint("content ", w.serial())
		w.expect(&happening{trigger: t, what: t.content})
	case source.KindCI:
		w.runWorkflow(t)
	default:
		w.touchCard(t)
	}
}

func (w *week) expect(h *happening) {
	if h.at.IsZero() {
		h.at = w.truth.Now()
	}
	if h.trigger.happenings = append(h.trigger.happenings, h); h.card != nil {
		h.what, h.card.happenings = strconv.Itoa(h.card.number), append(h.card.happenings, h)
	}
	w.note("happening %v", h)
}

func (h *happening) String() string {
	return fmt.Sprintf("%s (%s) %q at %s", h.trigger.Name, h.trigger.Filter.Kind, h.what, h.at.Format("Mon 15:04:05"))
}

func (t *simTrigger) undo(card *simCard) {
	for _, h := range t.happenings {
		h.undone = h.undone || h.card == card
	}
}

// bury pushes what has just happened off the first page of its list, now and then.
func (w *week) bury(add func()) {
	if w.chance(25) {
		w.note("buried")
		for range 31 {
			add()
		}
	}
}

func (w *week) runWorkflow(t *simTrigger) {
	run := fakegithub.Run{Workflow: t.Name, SHA: fmt.Sprintf("%07d%033d", w.serial(), 0)}
	switch n, roll := len(t.happenings), w.dice.IntN(5); {
	case n > 0 && roll == 0:
		w.note("pass of %s", t.Name)
		t.repo.FinishRun(t.repo.StartRun(run), "success", "")
		t.undo(nil)
	case n > 0 && roll == 1:
		w.note("rerun of %v", t.happenings[n-1])
		t.repo.Rerun(t.happenings[n-1].run)
		t.repo.FinishRun(t.happenings[n-1].run, "failure", "red again")
	default:
		run.Hidden = w.chance(5)
		id := t.repo.FailRun(run, "red")
		if w.expect(&happening{trigger: t, what: run.SHA, run: id}); run.Hidden {
			w.note("unlisted")
			w.unlisted = append(w.unlisted, func() { t.repo.ShowRun(id) })
		}
	}
	w.bury(func() {
		t.repo.FinishRun(t.repo.StartRun(fakegithub.Run{Workflow: "other", Branch: "other", SHA: run.SHA}), "success", "")
	})
}

// touchCard leaves a second between two changes of a card, the engine's too, since GitHub's times tell no finer.
func (w *week) touchCard(t *simTrigger) {
	r := t.repo
	open := slices.DeleteFunc(slices.Clone(r.cards), func(c *simCard) bool {
		return c.closed || c.touchedAt.Equal(w.truth.Now()) || r.UpdatedAt(c.number).Equal(w.truth.Now())
	})
	// Two triggers that keep state labels would share them.
	open = slices.DeleteFunc(open, func(c *simCard) bool {
		return t.Writes.StateLabels && slices.ContainsFunc(c.happenings, func(h *happening) bool { return h.trigger != t && h.trigger.Writes.StateLabels })
	})
	c := &simCard{}
	if len(open) > 0 && w.chance(2) {
		c = pick(w, open[max(len(open)-4, 0):]...)
	} else {
		c.number, r.cards = r.OpenIssue(fakegithub.Issue{Title: fmt.Sprint("Card ", w.serial())}), append(r.cards, c)
	}
	c.touchedAt = w.truth.Now()
	if len(c.happenings) > 0 && w.chance(6) {
		w.note("close of %s#%d", r.Name(), c.number)
		r.CloseIssue(c.number)
		c.closed = true
		for _, h := range c.happenings {
			h.undone = true
		}
		return
	}
	switch {
	case t.Filter.Kind == source.KindComment:
		r.Comment(c.number, fakegithub.Maintainer, "/claude "+t.Name)
		w.expect(&happening{trigger: t, card: c})
		w.bury(func() { r.Comment(c.number, fakegithub.Teammate, "Noise.") })
	case t.Filter.Card != nil && t.Filter.Card.Label == "":
		r.board.MoveAs(fakegithub.Teammate, r.Repo, c.number, "Todo")
		r.board.MoveAs(fakegithub.Teammate, r.Repo, c.number, "Ready")
		for _, other := range w.triggers {
			if other.repo == r && other.Filter.Card != nil && other.Filter.Card.Label == "" {
				other.undo(c)
				w.expect(&happening{trigger: other, card: c})
			}
		}
	default:
		if t.undo(c); slices.Contains(r.Labels(c.number), t.Name) {
			r.Unlabel(c.number, t.Name)
		}
		r.LabelAs(fakegithub.Teammate, c.number, t.Name)
		w.expect(&happening{trigger: t, card: c})
		w.bury(func() {
			r.LabelAs(fakegithub.Teammate, r.OpenIssue(fakegithub.Issue{Title: "Noise"}), "noise")
		})
	}
}

// noteSchedules expects each schedule's latest time. One that a later time overtakes may have been missed.
func (w *week) noteSchedules() {
	for _, t := range w.triggers {
		if t.Filter.Schedule == nil {
			continue
		}
		offset := time.Duration(t.minute) * time.Minute
		due := w.wall.Now().Add(-offset).Truncate(12 * time.Hour).Add(offset)
		for _, h := range t.happenings {
			h.undone = !h.at.Equal(due)
		}
		if due.After(t.made) && !slices.ContainsFunc(t.happenings, func(h *happening) bool { return !h.undone }) {
			w.expect(&happening{trigger: t, at: due})
		}
	}
}

// noteListening sees which triggers have paused themselves, and which listen again.
func (w *week) noteListening() {
	stored, err := w.engine.store.AllTriggers()
	require.NoError(w.t, err)
	w.takingStock = false
	for _, t := range w.triggers {
		now := stored[slices.IndexFunc(stored, func(s trigger.Trigger) bool { return s.ID == t.ID })]
		if now.Paused && !t.Paused {
			w.note("pause of %s", t.Name)
			require.True(w.t, w.everExpired && t.Filter.Kind.OnGitHub(), "lost: %s paused itself: %s", t.Name, now.PausedReason)
		}
		if t.deaf || now.Paused {
			t.deafUntil = w.truth.Now()
		}
		t.Paused, t.deaf = now.Paused, now.Paused || now.BaselineAt == 0
		w.takingStock = w.takingStock || t.deaf
	}
}

func (w *week) resumeTriggers() {
	if w.engine == nil {
		return
	}
	w.noteListening()
	for _, t := range w.triggers {
		if t.Paused {
			w.note("resume of %s", t.Name)
			stormy := w.stormy
			w.stormy = false
			ask(w, w.engine.ResumeTrigger, Ref{t.ID})
			w.stormy = stormy
		}
	}
	w.noteListening()
}
