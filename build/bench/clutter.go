package main

import (
	"context"
	"errors"
	"fmt"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/macro"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

// addMacrosAndRepos onboards every repository, without residents, and makes a macro for each.
func (s *scene) addMacrosAndRepos(ctx context.Context) error {
	ctx = stage.User(ctx)
	s.GitHub.SetLatency(0)
	defer s.GitHub.SetLatency(roundTrip)
	for i, r := range s.repos {
		draft := trigger.Draft{
			Name: fmt.Sprint("Tell me ", i), AtOnce: 1, MayWait: 1, Filter: source.Filter{Kind: source.KindHand},
			Steps: []macro.Step{{Kind: macro.Notify, Title: "The build is done"}},
		}
		_, macroErr := api.CreateTrigger.Call(ctx, s, engine.CreateTrigger{Draft: draft})
		_, repoErr := api.OnboardRepo.Call(ctx, s, engine.Onboard{Repo: r.Name(), NoResident: true})
		if err := errors.Join(macroErr, repoErr); err != nil {
			return err
		}
	}
	return nil
}

// seedRequests makes seeded sessions wait for a permission, each in a worktree that is only a record.
func (s *scene) seedRequests(ctx context.Context, sessions []string) error {
	return s.write(ctx, func(tx *store.Tx) error {
		for _, id := range sessions {
			w, err := tx.Workspace(id)
			if err != nil {
				return err
			}
			w.Kind, w.Branch, w.Bytes = workspace.Worktree, "switchboard/orders-"+id, 40*megabyte
			ask := agent.Ask{Kind: agent.AskPermission, Dir: w.Path, Call: agent.Call{ID: id, Tool: "Bash", Kind: agent.CallRun, Target: "npm install"}}
			_, err = tx.EditSession(id, func(s *session.Session) {
				s.State, s.Detail, s.Choices.Workspace = session.NeedsYou, "run npm install", workspace.Worktree
			})
			request := session.Request{ID: id, SessionID: id, State: session.RequestWaiting, Ask: ask, CreatedAt: tx.Now}
			if err := errors.Join(err, tx.SaveWorkspace(w), tx.SaveRequest(request)); err != nil {
				return err
			}
		}
		return nil
	})
}
