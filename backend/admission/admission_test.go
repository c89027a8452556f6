package admission_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/admission"
	"switchboard/backend/config"
	"switchboard/backend/hold"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

func TestALineKeepsItsLimitsAndLosesNothing(t *testing.T) {
	const now = stamp.Time(100 * 3_600_000)
	hours := func(n int) stamp.Time { return now.Add(-time.Duration(n) * time.Hour) }
	rapid.Check(t, func(t *rapid.T) {
		line := admission.Line{AtOnce: rapid.IntRange(1, 4).Draw(t, "atOnce"), MayWait: rapid.IntRange(0, 4).Draw(t, "mayWait"), Baseline: hours(30)}
		states := map[string]trigger.EventState{}
		forSlot := func() []trigger.Event {
			return slices.DeleteFunc(slices.Clone(line.Waiting), func(e trigger.Event) bool { return e.ByHand })
		}
		t.Repeat(map[string]func(*rapid.T){
			"arrive": func(t *rapid.T) {
				e := trigger.Event{ID: fmt.Sprint(len(states)), Subject: rapid.StringMatching("[a-h]").Draw(t, "subject"), At: hours(rapid.IntRange(0, 35).Draw(t, "age"))}
				e.Found.Distrust = rapid.SampledFrom([]string{"", "", "", "a stranger's"}).Draw(t, "distrust")
				taken := rapid.IntRange(0, 5).Draw(t, "taken") == 0
				got, replaced := line.Arrive(e, map[bool]string{true: admission.Taken}[taken], now)
				states[e.ID] = got.State
				require.Equal(t, e.At < line.Baseline, got.State == trigger.Seen)
				if got.State == trigger.Queued || got.State == trigger.Waiting {
					require.False(t, taken || e.Found.Distrust != "")
					require.Equal(t, e.At < hours(24), got.ByHand)
				}
				if got.State == trigger.Skipped || got.State == trigger.Replaced {
					require.NotEmpty(t, got.Reason)
				}
				for _, old := range replaced {
					require.Equal(t, e.Subject, old.Subject)
					require.LessOrEqual(t, old.At, e.At)
					states[old.ID] = old.State
				}
			},
			"finish": func(t *rapid.T) {
				line.Busy = max(0, line.Busy-1)
				for before := forSlot(); ; before = forSlot() {
					e, ok := line.Next()
					if !ok {
						return
					}
					require.Equal(t, before[0].ID, e.ID)
					states[e.ID] = e.State
				}
			},
			"": func(t *rapid.T) {
				require.LessOrEqual(t, line.Busy, line.AtOnce)
				require.LessOrEqual(t, len(forSlot()), line.MayWait)
				require.True(t, len(forSlot()) == 0 || line.Busy == line.AtOnce, "an event waits beside a free slot")
				require.True(t, slices.IsSortedFunc(line.Waiting, func(a, b trigger.Event) int { return int(a.At - b.At) }))
				subjects := map[string]bool{}
				for _, e := range line.Waiting {
					require.False(t, subjects[e.Subject])
					subjects[e.Subject] = true
				}
				for id, state := range states {
					require.Equal(t, state == trigger.Waiting, slices.ContainsFunc(line.Waiting, func(e trigger.Event) bool { return e.ID == id }))
				}
			},
		})
	})
}

func TestAGateKeepsEveryLimit(t *testing.T) {
	word := rapid.SampledFrom([]string{"", "a"})
	candidate := rapid.Custom(func(t *rapid.T) admission.Candidate {
		return admission.Candidate{
			Session: session.Session{ProjectID: word.Draw(t, "project"), Automatic: rapid.Bool().Draw(t, "automatic"), Choices: session.Choices{
				Profile: word.Draw(t, "profile"), Workspace: rapid.SampledFrom(workspace.Kind("").Values()).Draw(t, "workspace"),
			}},
			First: rapid.Bool().Draw(t, "first"), FolderProblem: word.Draw(t, "problem"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		gate := admission.Gate{Settings: config.Settings{
			FocusLimit: rapid.IntRange(0, 6).Draw(t, "focus"), AutoAtOnce: rapid.IntRange(1, 4).Draw(t, "atOnce"), AutoPerDay: rapid.IntRange(1, 4).Draw(t, "perDay"),
		}}
		limited := rapid.Bool().Draw(t, "limited")
		if limited {
			gate.Holds = []hold.Hold{{Kind: hold.Usage, Scope: "a", Summary: "usage limit"}}
		}
		automatic, today, folders := 0, 0, map[string]int{}
		for _, c := range rapid.SliceOf(candidate).Draw(t, "queue") {
			s := c.Session
			fresh, inFolder := s.Automatic && c.First, s.Choices.Workspace == workspace.Folder
			blocked := (limited && s.Choices.Profile == "a") ||
				(inFolder && (folders[s.ProjectID] > 0 || c.FolderProblem != "")) ||
				(s.Automatic && automatic == gate.Settings.AutoAtOnce) || (fresh && today == gate.Settings.AutoPerDay) ||
				(gate.Settings.FocusLimit > 0 && len(gate.Active) == gate.Settings.FocusLimit)
			require.Equal(t, blocked, gate.Admit(c).Reason != "")
			if !blocked && s.Automatic {
				automatic++
			}
			if !blocked && fresh {
				today++
			}
			if !blocked && inFolder {
				folders[s.ProjectID]++
			}
		}
		last := candidate.Draw(t, "insisted")
		last.Insist = admission.Now
		require.Equal(t, last.Session.Choices.Workspace == workspace.Folder && folders[last.Session.ProjectID] > 0, gate.Admit(last).Reason != "")
	})
}
