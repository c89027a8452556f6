package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/desktop"
	"switchboard/backend/testkit/stage"
)

// takePictures plays the story once for each theme, because a window's menu bar keeps the one that it starts with.
func takePictures(ctx context.Context, binary, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for theme, env := range map[string][]string{"light": nil, "dark": {desktop.Dark}} {
		err := onStage(ctx, func(st *story) error {
			desk, err := desktop.New(ctx, filepath.Join(st.Sandbox.Dir, "desktop"))
			if err != nil {
				return err
			}
			defer desk.Close()
			if _, err := desk.Launch(binary, st.Env(slices.Concat(desk.Env(), []string{desk.Readable()}, env)...)); err != nil {
				return err
			}
			if err := st.pose(ctx); err != nil {
				return err
			}
			return photograph(ctx, desk, func(view string) string { return filepath.Join(dir, view+"-"+theme+".png") })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// pose plays the story until the issues' sessions have finished and the one for CI waits for the user.
func (st *story) pose(ctx context.Context) error {
	if err := st.furnish(ctx); err != nil {
		return err
	}
	for _, play := range []scene{(*story).labelPinnedNotes, (*story).labelUploads, (*story).labelStrangersIssue} {
		if _, err := play(st, ctx); err != nil {
			return err
		}
	}
	waiting, err := st.awaitSessions(ctx, session.NeedsYou, 2)
	for _, s := range waiting {
		_, refused := api.Answer.Call(stage.User(ctx), st, engine.Answer{Session: s.ID, Decision: agent.Decision{Allow: true}})
		err = errors.Join(err, refused)
	}
	if err != nil {
		return err
	}
	if _, err := st.awaitSessions(ctx, session.Finished, 2); err != nil {
		return err
	}
	if _, err := st.breakMain(ctx); err != nil {
		return err
	}
	_, err = st.awaitSessions(ctx, session.NeedsYou, 1)
	return err
}

func (st *story) awaitSessions(ctx context.Context, state session.State, count int) (found []session.Session, err error) {
	_, err = stage.Until(ctx, st.Stage, api.Sidebar, engine.None{}, func(projects []engine.SidebarProject) bool {
		found = slices.DeleteFunc(slices.Clone(projects[0].Sessions), func(s session.Session) bool { return s.State != state })
		return len(found) == count
	})
	return found, err
}

// element is a role and a name.
type element [2]string

// views lists each picture: what to click to get there, and what shows that it has loaded.
var views = []struct {
	name          string
	clicks, shows []element
}{
	{"session", []element{{"link", "Needs you ·"}}, []element{{"", "func sortKey"}, {"button", "Allow"}}},
	{"triggers", []element{{"link", "api"}, {"", "Triggers"}}, []element{{"button", "Start anyway"}}},
	{"editor", []element{{"button", "New trigger"}}, []element{{"entry", "Prompt"}}},
}

func photograph(ctx context.Context, desk *desktop.Desktop, path func(view string) string) error {
	for _, view := range views {
		for _, e := range view.clicks {
			if err := desk.Click(ctx, e[0], e[1]); err != nil {
				return err
			}
		}
		for _, e := range view.shows {
			if _, err := desk.Find(ctx, e[0], e[1]); err != nil {
				return err
			}
		}
		if err := desk.Screenshot(ctx, "Switchboard", path(view.name)); err != nil {
			return err
		}
		fmt.Println("Wrote", path(view.name))
	}
	return nil
}
