package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/hold"
	"switchboard/backend/op"
)

type engineStatus struct {
	Running bool `json:"running"`
	engine.Status
}

func status() *cobra.Command {
	return command("status", "Say what the engine is doing; exit 1 if none runs", func(c *call) (engineStatus, error) {
		s, err := do(c, api.Status, engine.None{})
		if err != nil {
			return engineStatus{}, err
		}
		if !c.link.Attached {
			s.PID, c.failure = 0, op.ErrNoEngine
		}
		return engineStatus{c.link.Attached, s}, nil
	}, func(p *printer, s engineStatus) {
		var holds []string
		for _, h := range s.Holds {
			// The other messages name their own cause.
			holds = append(holds, only(h.Kind == hold.Cap || h.Kind == hold.Budget, h.Summary+". ")+h.Message)
		}
		p.fields(
			field{"Running", only(s.Running, "version "+s.Version+", process "+strconv.Itoa(s.PID))},
			field{"Data folder", only(!p.chat, s.Home)},
			field{"Triggers", fmt.Sprintf("%d on, for %s", s.Triggers, count(s.Repos, "repository"))},
			field{"Sessions", fmt.Sprintf("%d working, %d waiting for you, %d queued", s.Working, s.NeedsYou, s.Queued)},
			field{"Cost today", dollars(s.CostToday)},
			field{"On hold", strings.Join(holds, "\n")},
		)
	})
}

func overview() *cobra.Command {
	return command("overview", "List each project with its unfinished and newest sessions", plain(api.Sidebar), func(p *printer, projects []engine.SidebarProject) {
		if len(projects) == 0 {
			p.line(noProjects)
		}
		for i, each := range projects {
			if i > 0 {
				p.gap()
			}
			p.line("%s", joined(gutter, each.Project.Name, each.Project.Repo))
			showSessions(p, each.Sessions)
			if each.More {
				p.line("`switchboard session list --project %s` has more.", each.Project.ID)
			}
		}
	})
}

func doctor() *cobra.Command {
	return command("doctor", "Check git, gh, claude, the data folder and every project; exit 1 if one is broken", func(c *call) (engine.Diagnosis, error) {
		d, err := do(c, api.Doctor, engine.None{})
		var broken []string
		for _, finding := range d.Findings {
			if finding.Level == engine.Broken {
				broken = append(broken, finding.Name)
			}
		}
		if !d.OK {
			c.failure = fault.New(fault.NeedsUser, "Broken: %s. The report says what to do.", strings.Join(broken, ", "))
		}
		return d, err
	}, func(p *printer, d engine.Diagnosis) {
		var findings []field
		for _, finding := range d.Findings {
			findings = append(findings, field{string(finding.Level), finding.Name + ": " + finding.Message})
		}
		p.fields(findings...)
	})
}
