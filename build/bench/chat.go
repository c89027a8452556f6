package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/testkit/fakeslack"
	"switchboard/backend/testkit/stage"
)

// chatCommand measures how long a mention that resolves the defaults waits for its reply.
func chatCommand(ctx context.Context, b *bench) (measure, error) {
	s, err := b.newScene(ctx, 1, nil)
	if err != nil {
		return nil, err
	}
	workspace := fakeslack.New()
	b.later(workspace.Close)
	s.Setenv(workspace.Env()...)
	if err := s.Restart(); err != nil {
		return nil, err
	}
	connect := engine.ConnectSlack{BotToken: "${SLACK_BOT}", AppToken: "${SLACK_APP}", Owner: fakeslack.Maintainer, Address: workspace.Address}
	if _, err := api.ConnectSlack.Call(stage.User(ctx), s, connect); err != nil {
		return nil, err
	}
	ask := func(ctx context.Context, command, reply string) (time.Duration, error) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		began := time.Now()
		_, err := workspace.Await(ctx, workspace.Say(fakeslack.Maintainer, fakeslack.Channel, "", fakeslack.Mention+command), reply)
		return time.Since(began), err
	}
	if _, err := ask(ctx, "config set channel --effort high --project "+s.repos[0].project.ID, "Bound to project"); err != nil {
		return nil, err
	}
	return func(ctx context.Context) (result, error) {
		var all []time.Duration
		for range pick(b, 200, 20) {
			took, err := ask(ctx, "config show", "high (channel)")
			if err != nil {
				return result{}, err
			}
			all = append(all, took)
		}
		return result{
			lines: []line{{
				what:   "A chat command resolved and replied to, median",
				figure: fmt.Sprintf("%s (worst %s)", millis(median(all)), millis(slices.Max(all))), target: "≤ 50 ms", met: median(all) <= 50*time.Millisecond,
			}},
			note: fmt.Sprintf("%d mentions with `config show`, each from the stand-in's sending it over Socket Mode to its having the reply.", len(all)),
		}, nil
	}, nil
}
