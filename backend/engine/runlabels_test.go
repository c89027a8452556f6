package engine_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/trigger"
)

func TestTheStateLabelAndTheSlotFollowTheRunAndNotItsSteps(t *testing.T) {
	w := labelWorld(t)
	w.define(
		pipeline.Step{Name: "Make", Kind: pipeline.Agent, Prompt: "Make it", Mode: agent.ModeAcceptEdits},
		pipeline.Step{Name: "Judge", Kind: pipeline.Agent, Prompt: "Judge {{task}}", ReadOnly: true, Review: &pipeline.Review{BackTo: "Make", Rounds: 1}},
		pipeline.Step{Name: "Push", Kind: pipeline.Push},
	)
	judging := fakemodel.NewGate()
	w.Model.On("Make it", fakemodel.Write("made", "it"), fakemodel.Say("Made."))
	w.Model.On("Sound", judging.Step(), fakemodel.Verdict(true, "It is right."))
	w.Model.On("Flawed", fakemodel.Verdict(false, "It is wrong."))
	tr := w.onIssues(stateLabels, oneAtOnce, func(d *trigger.Draft) { d.Runs = &pipeline.Start{Pipeline: "Mine"} })
	busy := func() int { return do(w, api.GetTrigger, engine.Ref{ID: tr.ID}).Busy }
	sound, first := w.pickUp(tr, "Sound")
	flawed, _ := w.pickUp(tr, "Flawed")

	receive(t, judging.Reached())
	w.shows(sound, working)
	w.events(tr, started, waiting)
	require.Equal(t, 1, busy())

	judging.Release()
	w.asks(first.ID, agent.AskPush)
	w.shows(sound, needsInput)
	w.shows(flawed, working)
	w.events(tr, started, waiting)
	require.Equal(t, 1, busy())

	w.allow(first.ID)
	w.shows(sound, prOpen)
	second := w.events(tr, started, started)[1].SessionID
	w.reaches(second, session.Failed)
	require.Equal(t, "Make:passed Judge:failed Make:passed Judge:failed", w.timeline(second))
	w.shows(flawed, failed)
	w.shows(sound, prOpen)
	require.Zero(t, busy())
}
