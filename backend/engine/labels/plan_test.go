package labels

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/github"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

var names = trigger.DefaultStateLabels()

// model is one issue on GitHub.
type model struct {
	labels  []string
	history github.History
	now     time.Time
}

func newModel() *model {
	m := &model{now: time.Unix(1e9, 0)}
	m.set("maintainer", "go", true)
	return m
}

func (m *model) set(actor, label string, on bool) (changed bool) {
	if among(m.labels, label) == on {
		return false
	}
	event := github.Unlabeled
	if m.labels = without(m.labels, label); on {
		m.labels, event = append(m.labels, label), github.Labeled
	}
	m.history = append(m.history, github.Change{
		ID: m.history.End() + 1, Event: event, At: m.now, Actor: github.User{Login: actor}, Label: github.Label{Name: label},
	})
	return true
}

type computer struct {
	*model
	trigger.Claim
	login string
}

func (m *model) computer(login string) *computer {
	terms := trigger.Terms{Filter: source.IssuesFilter{Label: "go"}, Writes: trigger.Writes{StateLabels: true}}
	c := &computer{model: m, login: login, Claim: trigger.Claim{Terms: terms}}
	c.want(trigger.Working)
	return c
}

func (c *computer) want(phase trigger.Phase) { c.Want, c.WantedAt = phase, stamp.Of(c.now) }

func (c *computer) plan() (m move) {
	v := view{Issue: github.Issue{State: "open", ReadAt: c.now}, history: slices.Clone(c.history), me: c.login, now: stamp.Of(c.now)}
	for _, name := range c.labels {
		v.Labels = append(v.Labels, github.Label{Name: name})
	}
	v.history.MarkOwn(c.Progress.Edits)
	c.Progress, m = plan(c.Claim, v)
	return m
}

var fates = []string{"answered", "never arrives", "answer lost", "half made"}

func (c *computer) send(m move, fate string) {
	if fate == "never arrives" || len(c.Progress.Sent) == 0 {
		return
	}
	for _, name := range m.add {
		c.set(c.login, name, true)
	}
	if fate == "half made" {
		return
	}
	for _, name := range m.remove {
		c.set(c.login, name, false)
	}
	switch missed := m.take != "" && !c.set(c.login, m.take, false); {
	case fate != "answered":
	case missed:
		c.Progress.Sent = nil
	default:
		c.Progress = made(c.Claim, m)
	}
}

func (c *computer) drain(t require.TestingT) {
	for steps := 0; pending(c.Claim); steps++ {
		require.Less(t, steps, 4, "it never settles")
		c.send(c.plan(), "answered")
	}
}

var stated = []trigger.Phase{trigger.Working, trigger.NeedsInput, trigger.PROpen, trigger.Failed}

func TestWhateverBecomesOfRequestsTheLabelsEndUpRight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newModel().computer("maintainer")
		c.set("teammate", "bug", true)
		phases := rapid.SampledFrom(append(stated[:4:4], trigger.Returned))
		for range rapid.IntRange(0, 12).Draw(t, "steps") {
			if c.want(phases.Draw(t, "phase")); pending(c.Claim) {
				c.send(c.plan(), rapid.SampledFrom(fates).Draw(t, "fate"))
			}
		}
		c.drain(t)
		want := names.Of(c.Want)
		if c.Want == trigger.Returned {
			want = "go"
		}
		require.ElementsMatch(t, []string{"bug", want}, c.labels)
		c.history.MarkOwn(c.Progress.Edits)
		require.False(t, slices.ContainsFunc(c.history[2:], func(change github.Change) bool { return !change.Own }))
	})
}

func TestAPersonsEditIsNeverUndone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newModel().computer("maintainer")
		c.drain(t)
		theirs := map[string]bool{}
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			c.now = c.now.Add(time.Duration(rapid.IntRange(0, 2).Draw(t, "seconds")) * time.Second)
			label := rapid.SampledFrom(names.All()).Draw(t, "label")
			if rapid.IntRange(0, 3).Draw(t, "person") == 0 {
				theirs[label] = !among(c.labels, label)
				c.set("maintainer", label, theirs[label])
			}
			c.want(rapid.SampledFrom(append(stated[:4:4], trigger.Cleared)).Draw(t, "phase"))
			c.drain(t)
			for label, on := range theirs {
				require.Equal(t, on, among(c.labels, label), label)
			}
		}
	})
}

func TestOnlyAWriteFromBeforeAPersonsEditIsDropped(t *testing.T) {
	c := newModel().computer("maintainer")
	c.drain(t)
	c.want(trigger.NeedsInput)
	c.now = c.now.Add(time.Minute)
	c.set("maintainer", names.Working, false)
	c.drain(t)
	require.Empty(t, c.labels)
	c.now = c.now.Add(time.Minute)
	c.want(trigger.PROpen)
	c.drain(t)
	require.Equal(t, []string{names.PROpen}, c.labels)
}

func TestOfComputersWithTheirOwnLoginsExactlyOneClaims(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newModel()
		computers, planned := []*computer{m.computer("maintainer"), m.computer("teammate")}, map[*computer]move{}
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, 1), 0, 12).Draw(t, "turns") {
			c := computers[i]
			if next, ok := planned[c]; ok {
				c.send(next, rapid.SampledFrom(fates).Draw(t, "fate"))
				delete(planned, c)
			} else if pending(c.Claim) {
				planned[c] = c.plan()
			}
		}
		computers[0].drain(t)
		computers[1].drain(t)
		require.NotEqual(t, computers[0].Progress.Held, computers[1].Progress.Held)
		require.Equal(t, []string{names.Working}, m.labels)
	})
}

func TestAPullRequestShowsUntilTheSessionMovesOn(t *testing.T) {
	var phase trigger.Phase
	var before trigger.Standing
	for i, step := range []struct {
		now  trigger.Standing
		want trigger.Phase
	}{
		{trigger.Standing{Waiting: true}, trigger.Working},
		{trigger.Standing{Session: session.Working}, trigger.Working},
		{trigger.Standing{Session: session.Working, Pull: 7}, trigger.PROpen},
		{trigger.Standing{Session: session.Queued, Pull: 7}, trigger.PROpen},
		{trigger.Standing{Session: session.NeedsYou, Pull: 7}, trigger.NeedsInput},
		{trigger.Standing{Session: session.Working, Pull: 7}, trigger.Working},
		{trigger.Standing{Session: session.Finished, Pull: 7}, trigger.PROpen},
		{trigger.Standing{Session: session.Finished, Pull: 7, PutAway: true}, trigger.PROpen},
		{trigger.Standing{Session: session.Queued, Pull: 7}, trigger.Working},
		{trigger.Standing{Session: session.Failed, Pull: 7}, trigger.Failed},
	} {
		phase, before = wanted(phase, before, step.now), step.now
		require.Equal(t, step.want, phase, "step %d", i)
	}
}
