package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

const noProjects = "There is no project yet. Add one with `switchboard project add PATH`."

func projectCommands() *cobra.Command {
	return completeIDs(group("project", "Add checkouts, and approve what they may run",
		addProject(),
		paged("list", "List projects", func(c *call, page store.Page) (store.List[project.Project], error) {
			return do(c, api.ListProjects, page)
		}, func(p project.Project) string { return p.ID }, showProjects),
		command("show [ID]", "Show a project", func(c *call) (project.Project, error) { return c.project(c.optionalID()) }, showProject),
		command("facts [ID]", "Ask GitHub about a project's repository", func(c *call) (engine.RepoFacts, error) {
			p, err := c.project(c.optionalID())
			if err != nil {
				return engine.RepoFacts{}, err
			}
			return do(c, api.RepoFacts, engine.Ref{ID: p.ID})
		}, showFacts),
		editProject(), removeProject(), approvals(), approve(), revoke(), approveCommand(),
	), api.ListProjects, func(p project.Project) (string, string) { return p.ID, p.Name })
}

func addProject() *cobra.Command {
	var in engine.AddProject
	cmd := command("add PATH", "Add the git checkout that holds PATH", func(c *call) (added project.Project, err error) {
		if in.Path, err = absolute("PATH", c.args[0]); err != nil {
			return added, err
		}
		added, err = do(c, api.AddProject, in)
		c.warn(added.Problem)
		return added, err
	}, func(p *printer, added project.Project) {
		p.line("Added the project %s (%s): %s", added.Name, added.ID, joined(" in ", added.Repo, added.Path))
	})
	cmd.Flags().StringVar(&in.Name, "name", "", "its `NAME` (default: the folder's)")
	return cmd
}

func editProject() *cobra.Command {
	var (
		name, path string
		defaults   session.Choices
		commands   project.Commands
	)
	cmd := command("edit [ID]", "Change a project's name, its sessions' defaults or its commands", func(c *call) (p project.Project, err error) {
		if err := c.needChange(); err != nil {
			return p, err
		}
		if p, err = c.project(c.optionalID()); err != nil {
			return p, err
		}
		c.changeChoices(&p.Defaults, defaults)
		change(c, "install", &p.Commands.Install, commands.Install)
		change(c, "test", &p.Commands.Test, commands.Test)
		change(c, "build", &p.Commands.Build, commands.Build)
		if c.given("path") {
			if path, err = absolute("--path", path); err != nil {
				return p, err
			}
		}
		return do(c, api.UpdateProject, engine.UpdateProject{ID: p.ID, Name: ifGiven(c, "name", name), Path: ifGiven(c, "path", path), Defaults: &p.Defaults, Commands: &p.Commands})
	}, showProject)
	cmd.Flags().StringVar(&name, "name", "", "a new `NAME`")
	cmd.Flags().StringVar(&path, "path", "", "the `PATH` that its folder has moved to")
	choiceFlags(cmd, &defaults)
	cmd.Flags().StringVar(&commands.Install, "install", "", "the shell `LINE` that runs in every new worktree")
	cmd.Flags().StringVar(&commands.Test, "test", "", "the shell `LINE` that runs the tests")
	cmd.Flags().StringVar(&commands.Build, "build", "", "the shell `LINE` that builds")
	return cmd
}

func removeProject() *cobra.Command {
	var yes bool
	cmd := command("remove ID", "Forget a project with its triggers and sessions; its folder and branches stay", func(c *call) (project.Project, error) {
		p, err := do(c, api.GetProject, c.ref())
		if err == nil && !yes && c.person != nil {
			if yes, err = c.confirm("Forget %s with its triggers and sessions? This cannot be undone.", p.Name); err == nil && !yes {
				err = fault.New(fault.Confirm, "Nothing was removed.")
			}
		}
		if err != nil {
			return p, err
		}
		return do(c, api.RemoveProject, engine.Ref{ID: p.ID})
	}, func(p *printer, removed project.Project) {
		p.line("Removed the project %s. Its folder stays at %s.", removed.Name, removed.Path)
	})
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask, even on a terminal")
	return cmd
}

func projectFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "project", "", "the `PROJECT` (default: the one that you are in, or the only one)")
}

func projectFilter(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "project", "", "only those of this `PROJECT`")
}

// project returns the project that ref names. With no ref it is the one that holds the working folder, or the only one.
func (c *call) project(ref string) (project.Project, error) {
	if ref != "" {
		return do(c, api.GetProject, engine.Ref{ID: ref})
	}
	var all []project.Project
	for page := (store.Page{}); ; page.Before = all[len(all)-1].ID {
		list, err := do(c, api.ListProjects, page)
		if err != nil {
			return project.Project{}, err
		}
		if all = append(all, list.Items...); !list.More {
			break
		}
	}
	switch len(all) {
	case 0:
		return project.Project{}, fault.New(fault.NotFound, noProjects)
	case 1:
		return all[0], nil
	}
	here, _ := os.Getwd()
	here, _ = filepath.EvalSymlinks(here)
	for dir := here; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if i := slices.IndexFunc(all, func(p project.Project) bool { return p.Path == dir }); i >= 0 {
			return all[i], nil
		}
	}
	return project.Project{}, usage("Say which project%s, or run this in its folder. `switchboard project list` shows them.",
		only(c.cmd.Flags().Lookup("project") != nil, " with --project"))
}

func showProjects(p *printer, projects []project.Project) {
	table(p, projects, noProjects, "ID,NAME,REPOSITORY,PATH", func(each project.Project) []string {
		return []string{each.ID, each.Name, each.Repo, each.Path}
	})
}

func showProject(p *printer, shown project.Project) {
	p.fields(slices.Concat([]field{
		{"Project", shown.Name}, {"ID", shown.ID}, {"Path", shown.Path},
		{"Repository", joined("/", shown.Host, shown.Repo)}, {"Remote", shown.Remote}, {"Default branch", shown.DefaultBranch},
		{"Problem", shown.Problem},
		{"Warning", shown.InForce.Problem},
	}, choiceFields(shown.InForce.Defaults), commandFields(shown))...)
}

func showFacts(p *printer, facts engine.RepoFacts) {
	p.fields(
		field{"Signed in as", facts.Login}, field{"Default branch", facts.DefaultBranch},
		field{"Collaborators", only(facts.Collaborators > 0, strconv.Itoa(facts.Collaborators))},
		field{"Workflows", strings.Join(facts.Workflows, "\n")},
	)
}
