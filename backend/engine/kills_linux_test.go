package engine_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/home"
	"switchboard/backend/macro"
	"switchboard/backend/pipeline"
	"switchboard/backend/resident"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/fakegithub"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

var (
	killCount = flag.Int("kills", 4, "how often to kill the engine")
	killSeed  = flag.Uint64("kills.seed", 1, "picks how long the engine lives each time")
	killLife  = flag.Duration("kills.life", 1500*time.Millisecond, "the longest that it lives")
)

// killed is the work that goes on while the engine is killed again and again.
type killed struct {
	*world
	sessions, runs, macros trigger.Trigger
	// issues lists the numbers that each trigger was given, by its id.
	issues map[string][]int
	// repeats counts, by session, how often the user has let an interrupted command run again.
	repeats map[string]int
	// notes is where each command writes a line when it begins.
	notes string
}

func TestRandomKillsRepeatNothingLoseNothingAndLeaveNoProcess(t *testing.T) {
	k := newKilled(binaryWorld(t))
	dice, tally := rand.New(rand.NewPCG(*killSeed, 0)), map[string]int{}
	for range *killCount {
		k.feed()
		// The moment is the test's random input, and no wait for a condition.
		<-time.After(time.Duration(dice.Int64N(int64(*killLife))))
		k.withinLimits()
		require.NoError(t, k.Kill())
		left := k.processes()
		for _, p := range left {
			name, _ := p.Name()
			tally[name]++
		}
		require.NoError(t, k.Serve())
		k.allEnd(left)
	}
	require.NoError(t, k.Wait(t.Context(), "all work to end", func(context.Context) (bool, error) { return k.tend() == 0, nil }))
	k.repoSettles(resident.RepoWarm)
	k.nothingTwiceOrLost(tally)
	require.NoError(t, k.Stop())
	k.allEnd(k.processes())
	t.Log("the processes that outlived a kill, and the outcomes:", tally)
}

func newKilled(w *world) *killed {
	k := &killed{world: w, issues: map[string][]int{}, repeats: map[string]int{}, notes: filepath.Join(w.Sandbox.Dir, "notes")}
	w.set(func(s *config.Settings) {
		s.CheckSeconds, s.BusyCheckSeconds, s.AutoAtOnce, s.AutoPerDay, s.MacrosPerDay = 1, 1, 2, 1000, 1000
	})
	// Each command leaves a child that would stay for good, and takes long enough to be caught at work.
	const lingers = "tail -f /dev/null >/dev/null 2>&1 & sleep 0.4; kill $!"
	script := filepath.Join(w.Sandbox.Dir, "note")
	w.write(script, fmt.Sprintf("#!/bin/sh\necho \"$1 ${2:-$(pwd)}\" >> '%s'\n%s\n", k.notes, lingers))
	w.onboard(engine.RepoSettings{Install: new(lingers), WarmResidents: new(1)})
	w.Model.On("Work on", fakemodel.Bash(script+" agent"), fakemodel.Say("Done."))
	on := func(label string, change func(*trigger.Draft)) trigger.Trigger {
		return w.trigger(source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: label}}, []func(*trigger.Draft){oneAtOnce, change})
	}
	rules := []string{"Bash(" + script + " agent)"}
	// Any other command step is run again by itself, once, when it was cut short.
	step := shell("Before", script+" step")
	step.Wait = true
	mine := w.define(step, pipeline.Step{Name: "Work", Kind: pipeline.Agent, Prompt: "Work on it."})
	k.sessions = on("session", func(d *trigger.Draft) { d.Rules, d.Writes.StateLabels = rules, true })
	k.runs = on("run", func(d *trigger.Draft) {
		d.Rules, d.Writes.StateLabels, d.Runs = rules, true, &pipeline.Start{Pipeline: mine.ID, Leave: pipeline.Leave{Unattended: true}}
	})
	k.macros = on("macro", func(d *trigger.Draft) {
		d.Prompt, d.Steps = "", []macro.Step{{Kind: macro.Command, Command: script, Args: []string{"macro", "{{event.number}}"}}}
	})
	return k
}

func (k *killed) eventsOf(t trigger.Trigger) []trigger.Event {
	return do(k.world, api.ListEvents, engine.ListEvents{Trigger: t.ID, Page: store.Page{Limit: 1000}}).Items
}

// unfinished counts a trigger's issues whose work has not ended.
func (k *killed) unfinished(t trigger.Trigger) int {
	ended := slices.DeleteFunc(k.eventsOf(t), func(e trigger.Event) bool {
		return e.State != trigger.Skipped && (e.State != trigger.Started || e.SessionState.Live() || e.SessionID == "" && e.Outcome == "")
	})
	return len(k.issues[t.ID]) - len(ended)
}

// tend tells each session that asks whether to carry on to do so, and counts the unfinished work.
func (k *killed) tend() (unfinished int) {
	for _, t := range []trigger.Trigger{k.sessions, k.runs, k.macros} {
		for _, e := range k.eventsOf(t) {
			if e.SessionState == session.NeedsYou {
				if kind := k.allow(e.SessionID).Ask.Kind; kind == agent.AskStep {
					k.repeats[e.SessionID]++
				} else {
					require.Equal(k.t, agent.AskContinue, kind)
				}
			}
		}
		unfinished += k.unfinished(t)
	}
	return unfinished
}

// feed keeps each trigger at work, with one more issue waiting.
func (k *killed) feed() {
	k.tend()
	for _, t := range []trigger.Trigger{k.sessions, k.runs, k.macros} {
		if k.unfinished(t) < min(2, 1+*killCount/10) {
			number := k.Repo.OpenIssue(fakegithub.Issue{Title: "Killed"})
			k.Repo.LabelAs(fakegithub.Teammate, number, t.Filter.Issues.Label)
			k.issues[t.ID] = append(k.issues[t.ID], number)
		}
	}
}

func (k *killed) withinLimits() {
	for _, t := range []trigger.Trigger{k.sessions, k.runs} {
		live := slices.DeleteFunc(k.eventsOf(t), func(e trigger.Event) bool { return !e.SessionState.Live() })
		require.LessOrEqual(k.t, len(live), t.AtOnce)
	}
}

// processes lists what has this stage's data folder in its environment.
func (k *killed) processes() []*process.Process {
	all, err := process.Processes()
	require.NoError(k.t, err)
	return slices.DeleteFunc(all, func(p *process.Process) bool {
		env, _ := p.Environ()
		_, _ = p.CreateTime() // remembered, so that a later process with its number is not taken for it
		return !slices.Contains(env, home.Variable+"="+string(k.Home))
	})
}

func (k *killed) allEnd(processes []*process.Process) {
	for _, p := range processes {
		command, _ := p.Cmdline()
		env, _ := p.Environ()
		env = slices.DeleteFunc(env, func(entry string) bool { return !strings.HasPrefix(entry, "SWITCHBOARD_") })
		require.Eventually(k.t, func() bool {
			running, _ := p.IsRunning()
			status, _ := p.Status()
			return !running || slices.Contains(status, process.Zombie)
		}, 20*time.Second, 5*time.Millisecond, "an orphan: %.200s with %s", command, env)
	}
}

func (k *killed) nothingTwiceOrLost(tally map[string]int) {
	notes, _ := os.ReadFile(k.notes)
	ran := func(kind, id string) int { return strings.Count(string(notes), kind+" "+id+"\n") }
	names := trigger.DefaultStateLabels()
	for _, t := range []trigger.Trigger{k.sessions, k.runs, k.macros} {
		events := k.eventsOf(t)
		require.Len(k.t, events, len(k.issues[t.ID]))
		for _, number := range k.issues[t.ID] {
			at := slices.IndexFunc(events, func(e trigger.Event) bool { return strings.HasSuffix(e.URL, "/"+strconv.Itoa(number)) })
			require.NotEqual(k.t, -1, at, "#%d has no event", number)
			e := events[at]
			require.Equal(k.t, trigger.Started, e.State, e.Reason)
			if t.ID == k.macros.ID {
				times := ran("macro", strconv.Itoa(number))
				require.True(k.t, times == 1 || times == 0 && e.Outcome != session.Finished, "#%d %s, and ran %d times", number, e.Outcome, times)
				tally["macro "+string(e.Outcome)]++
				continue
			}
			s := do(k.world, api.GetSession, engine.Ref{ID: e.SessionID})
			require.Equal(k.t, session.Finished, s.State, "%s\n%s", s.Detail, k.said(s.ID))
			tally[fmt.Sprintf("%s whose agent's command ran %d times", t.Starts(), ran("agent", s.Path))]++
			// A kill between a command's start and the agent's record of its result leaves it in doubt. Switchboard
			// repeats no call, but the stand-in's model does, and a rule allows this one. No process gets it twice.
			require.LessOrEqual(k.t, ran("agent", s.Path), len(s.Attempts))
			if t.ID == k.runs.ID {
				tally["steps repeated with leave"] += ran("step", s.Path) - 1
				require.Positive(k.t, ran("step", s.Path))
				require.LessOrEqual(k.t, ran("step", s.Path), 1+k.repeats[s.ID], "a command step ran again without the user's leave")
			}
			require.EventuallyWithT(k.t, func(c *assert.CollectT) {
				require.Equal(c, []string{names.NeedsInput}, k.Repo.Labels(number))
			}, stage.Patience, 10*time.Millisecond, "#%d", number)
		}
	}
	// Only the newest runs keep their records.
	for _, run := range do(k.world, api.ListMacroRuns, engine.ListMacroRuns{Macro: k.macros.ID}).Items {
		require.Contains(k.t, []macro.Outcome{macro.Finished, macro.Interrupted}, run.State, run.Detail)
	}
	for _, request := range k.Model.Requests() {
		prompts := slices.DeleteFunc(slices.Clone(request.Texts), func(text string) bool { return !strings.Contains(text, "Work on") })
		assert.Len(k.t, prompts, 1, "the prompt was sent again")
	}
	sessions := do(k.world, api.ListSessions, engine.ListSessions{Page: store.Page{Limit: 1000}}).Items
	require.Len(k.t, sessions, len(k.issues[k.sessions.ID])+len(k.issues[k.runs.ID]))
	require.Len(k.t, strings.Fields(k.git(k.Checkout, "branch", "--list", "--format=%(refname:short)", "switchboard/*")), len(sessions))
}
