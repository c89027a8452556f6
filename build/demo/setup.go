package main

import (
	"context"
	"errors"
	"os"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
)

// checkEvery is shorter than the default, so that nobody waits.
const checkEvery = 2 * time.Second

// onStage runs play on a new stage with the story's repository, and leaves nothing behind.
func onStage(ctx context.Context, play func(*story) error) (err error) {
	dir, err := os.MkdirTemp("", "demo")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	s, err := stage.New(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	st, err := newStory(ctx, s)
	if err != nil {
		return err
	}
	return play(st)
}

// furnish waits for an engine and gives it the project and its two triggers.
func (st *story) furnish(ctx context.Context) error {
	settings, err := stage.Until(ctx, st.Stage, api.GetSettings, engine.None{}, func(config.Settings) bool { return true })
	if err != nil {
		return err
	}
	ctx = stage.User(ctx)
	seconds := int(checkEvery.Seconds())
	settings.CheckSeconds, settings.BusyCheckSeconds, settings.OnClose = seconds, seconds, config.CloseQuits
	if _, err := api.UpdateSettings.Call(ctx, st, settings); err != nil {
		return err
	}
	project, err := api.AddProject.Call(ctx, st, engine.AddProject{Path: st.Checkout})
	if err != nil {
		return err
	}
	for _, draft := range []trigger.Draft{
		{
			Filter: source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: label}},
			Prompt: "Resolve this issue with the smallest change that does it, and check your work.",
		},
		{
			Filter: source.Filter{Kind: source.KindCI, CI: &source.CIFilter{}},
			Prompt: "Find out why CI fails on main and fix the cause. Do not weaken the test.",
		},
	} {
		draft.Choices, draft.AtOnce, draft.MayWait = session.Choices{Mode: agent.ModeAcceptEdits}, trigger.DefaultAtOnce, trigger.DefaultMayWait
		if _, err := api.CreateTrigger.Call(ctx, st, engine.CreateTrigger{Project: project.ID, Draft: draft}); err != nil {
			return err
		}
	}
	return nil
}
