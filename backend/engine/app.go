package engine

import (
	"context"
	"os"
	"slices"
	"time"

	"switchboard/backend/source"

	"switchboard/backend/config"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/version"
)

// sidebarRows is how many of a project's newest sessions the sidebar shows, beside the unfinished ones.
const sidebarRows = 8

// Status says what the engine is doing.
func (e *Engine) Status(context.Context, None) (Status, error) {
	status := Status{Version: version.Version, PID: os.Getpid(), Home: string(e.options.Home)}
	lists, err := e.store.WatchedLists()
	if err != nil {
		return status, err
	}
	if status.Upcoming, err = e.store.CountWaitingEvents(); err != nil {
		return status, err
	}
	repos := map[string]bool{}
	for _, list := range lists {
		if list.Kind.OnGitHub() {
			repos[list.Host+"/"+list.Repo] = true
		}
		if list.Kind != source.KindSchedule && list.Kind != source.KindHand {
			status.Triggers++
		}
	}
	schedules, err := e.store.CountSchedulesToCome(e.now())
	if err != nil {
		return status, err
	}
	status.Repos, status.Triggers, status.Upcoming = len(repos), status.Triggers+schedules, status.Upcoming+schedules
	live, err := e.store.LiveSessions()
	if err != nil {
		return status, err
	}
	for _, s := range live {
		switch s.State {
		case session.Queued:
			status.Queued++
			status.Upcoming++
		case session.NeedsYou:
			status.NeedsYou++
		default:
			status.Working++
		}
	}
	if status.Holds, err = e.store.Holds(); err != nil {
		return status, err
	}
	year, month, date := e.clock.Now().Date()
	status.CostToday, err = e.store.CostSince(stamp.Of(time.Date(year, month, date, 0, 0, 0, 0, time.Local)))
	return status, err
}

// Sidebar lists every project with its unfinished sessions and its newest, newest first.
func (e *Engine) Sidebar(context.Context, None) ([]SidebarProject, error) {
	projects, err := e.store.AllProjects()
	if err != nil {
		return nil, err
	}
	live, err := e.store.LiveSessions()
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(live, func(a, b session.Session) int { return int(b.CreatedAt - a.CreatedAt) })
	sidebar := make([]SidebarProject, len(projects))
	for i, p := range projects {
		newest, err := e.store.Sessions(store.SessionFilter{ProjectID: p.ID}, store.Page{Limit: sidebarRows})
		if err != nil {
			return nil, err
		}
		rows := newest.Items
		for _, s := range live {
			if s.ProjectID == p.ID && !slices.ContainsFunc(newest.Items, func(row session.Session) bool { return row.ID == s.ID }) {
				rows = append(rows, s)
			}
		}
		sidebar[i] = SidebarProject{Project: p.Described(), Sessions: rows, More: newest.More}
	}
	return sidebar, nil
}

// Settings returns the app's settings.
func (e *Engine) Settings(context.Context, None) (config.Settings, error) { return e.store.Settings() }

// UpdateSettings replaces the app's settings.
func (e *Engine) UpdateSettings(_ context.Context, settings config.Settings) (config.Settings, error) {
	if err := settings.Validate(); err != nil {
		return settings, err
	}
	return settings, e.store.Write(func(tx *store.Tx) error { return tx.SaveSettings(settings) })
}
