package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/testkit/stage"
)

// stepGaps measures the time from the end of a pipeline's step to the next one's process.
func stepGaps(ctx context.Context, b *bench) (measure, error) {
	s, err := b.newScene(ctx, 1, nil)
	return func(ctx context.Context) (result, error) {
		ctx = stage.User(ctx)
		definition := pipeline.Definition{Name: "Steps"}
		// Each kind follows each kind.
		for i := range pick(b, pipeline.MostSteps, 6) {
			step := pipeline.Step{Name: fmt.Sprint("Step ", i), Kind: pipeline.Agent, Prompt: "{{task}}"}
			if i%4 >= 2 {
				step = pipeline.Step{Name: step.Name, Kind: pipeline.Command, Command: "date +%s%3N"}
			}
			definition.Steps = append(definition.Steps, step)
		}
		saved, err := api.SavePipeline.Call(ctx, s, engine.SavePipeline{Definition: definition})
		if err != nil {
			return result{}, err
		}
		started, err := api.StartSession.Call(ctx, s, engine.StartSession{Project: s.repos[0].project.ID, Prompt: prompt, Runs: &pipeline.Start{Pipeline: saved.ID}})
		if err != nil {
			return result{}, err
		}
		ref := engine.Ref{ID: started.ID}
		ended, err := stage.Until(ctx, s.Stage, api.GetSession, ref, func(d engine.SessionDetail) bool { return !d.State.Live() })
		if err != nil || ended.State != session.Finished {
			return result{}, fmt.Errorf("the run is %s (%s): %w", ended.State, ended.Detail, err)
		}
		run, err := api.GetRun.Call(ctx, s, ref)
		if err != nil {
			return result{}, err
		}
		gaps, err := gapsOf(run, ended.Attempts[1:])
		if err != nil {
			return result{}, err
		}
		return result{lines: []line{{
			what:   "A pipeline's step ends → the next one's process, median",
			figure: fmt.Sprintf("%s (worst %s)", millis(median(gaps)), millis(slices.Max(gaps))), target: "≤ 50 ms", met: median(gaps) <= 50*time.Millisecond,
		}}, note: fmt.Sprintf("%d gaps, between agents and commands in every order.", len(gaps))}, nil
	}, err
}

// gapsOf takes an agent's gap from its attempt, and a command's from the time that it printed.
func gapsOf(run engine.RunDetail, attempts []session.Attempt) (gaps []time.Duration, err error) {
	for i, pass := range run.Passes[1:] {
		if run.Pipeline.Steps[pass.Step].Kind == pipeline.Agent {
			gaps, attempts = append(gaps, fromMillis(attempts[0].Timing.Total)), attempts[1:]
			continue
		}
		printed, err := strconv.ParseInt(strings.TrimSpace(pass.Result), 10, 64)
		if err != nil {
			return nil, err
		}
		gaps = append(gaps, time.UnixMilli(printed).Sub(run.Passes[i].EndedAt.Time()))
	}
	return gaps, nil
}
