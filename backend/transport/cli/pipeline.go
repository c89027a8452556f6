package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/strictjson"
)

func pipelineCommands() *cobra.Command {
	var in engine.ListPipelines
	list := command("list", "List pipelines", func(c *call) ([]pipeline.Pipeline, error) { return do(c, api.ListPipelines, in) }, showPipelines)
	projectFilter(list, &in.Project)
	return group("pipeline", "Make and run lists of steps that share a worktree",
		list,
		command("show ID", "Show a pipeline's steps", byID(api.GetPipeline), showPipeline),
		runPipeline(),
		savePipeline("create NAME", "Make a pipeline", func(c *call) (engine.SavePipeline, error) {
			return engine.SavePipeline{Definition: pipeline.Definition{Name: c.args[0]}}, c.need("steps")
		}),
		savePipeline("edit ID", "Change a pipeline; its runs in progress stay as they are", func(c *call) (engine.SavePipeline, error) {
			if err := c.needChange(); err != nil {
				return engine.SavePipeline{}, err
			}
			p, err := do(c, api.GetPipeline, c.ref())
			if p.Unapproved && !c.given("steps") {
				err = fault.New(fault.Conflict, "Saving %s would approve commands that you have not seen. Run `switchboard pipeline approve %s` first.", p.Name, p.ID)
			}
			return engine.SavePipeline{ID: p.ID, Definition: p.Definition}, err
		}),
		command("duplicate ID", "Copy a pipeline, such as a built-in one, to change it", byID(api.DuplicatePipeline), showPipeline),
		approvePipeline(),
		command("delete ID", "Delete a pipeline, and pause the triggers that start it", byID(api.DeletePipeline), func(p *printer, gone pipeline.Pipeline) {
			p.line("Deleted %s.", gone.Name)
		}),
	)
}

const maxStepsFile = 4 << 20

func savePipeline(use, short string, base func(*call) (engine.SavePipeline, error)) *cobra.Command {
	var name, project, steps string
	cmd := command(use, short, func(c *call) (pipeline.Pipeline, error) {
		in, err := base(c)
		if err == nil && c.given("steps") {
			in.Definition.Steps, err = readSteps(steps)
		}
		if err != nil {
			return pipeline.Pipeline{}, err
		}
		change(c, "name", &in.Definition.Name, name)
		change(c, "project", &in.Definition.ProjectID, project)
		return do(c, api.SavePipeline, in)
	}, showPipeline)
	cmd.Flags().StringVar(&steps, "steps", "", "a JSON `FILE` with the list of steps, as \"pipeline show --json\" has them")
	cmd.Flags().StringVar(&project, "project", "", "for this `PROJECT` alone; an empty one means all")
	if cmd.Name() == "edit" {
		cmd.Flags().StringVar(&name, "name", "", "a new `NAME`")
	}
	return cmd
}

func readSteps(path string) ([]pipeline.Step, error) {
	data, err := readAtMost(path, maxStepsFile+1)
	switch {
	case err != nil:
		return nil, fault.New(fault.Invalid, "The steps cannot be read: %v. Check the path.", err)
	case len(data) > maxStepsFile:
		return nil, fault.New(fault.Invalid, "%s is larger than the limit of 4 MB.", path)
	}
	return strictjson.Decode[[]pipeline.Step](strictjson.Text(data))
}

func approvePipeline() *cobra.Command {
	var yes bool
	cmd := command("approve ID", "Show an imported pipeline's commands, and let them run", func(c *call) (pipeline.Pipeline, error) {
		p, err := do(c, api.GetPipeline, c.ref())
		if err != nil || !p.Unapproved {
			return p, err
		}
		showPipeline(c.err, p)
		if err := c.agreed(yes, "Let these commands run?"); err != nil {
			return p, err
		}
		return do(c, api.SavePipeline, engine.SavePipeline{ID: p.ID, Definition: p.Definition})
	}, func(p *printer, approved pipeline.Pipeline) { p.line("%s may run.", approved.Name) })
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	return cmd
}

func showPipelines(p *printer, all []pipeline.Pipeline) {
	table(p, all, "No pipelines.", "ID,NAME,STEPS,NOTE", func(each pipeline.Pipeline) []string {
		names := make([]string, len(each.Steps))
		for i, step := range each.Steps {
			names[i] = step.Name
		}
		return []string{each.ID, each.Name, strings.Join(names, ", "), pipelineNote(each)}
	})
}

func pipelineNote(p pipeline.Pipeline) string {
	return joined(", ", only(p.BuiltIn, "built in"), only(p.ProjectID != "", "for the project "+p.ProjectID), only(p.Unapproved, "awaits approval"))
}

func showPipeline(p *printer, shown pipeline.Pipeline) {
	p.fields(field{"Pipeline", shown.Name}, field{"ID", shown.ID}, field{"Note", pipelineNote(shown)})
	for i, step := range shown.Steps {
		review := ""
		if step.Review != nil {
			review = joined(", ", "reviews", only(step.Review.BackTo != "", fmt.Sprintf("back to %s for %s", step.Review.BackTo, count(step.Review.Rounds, "round"))))
		}
		p.line("%d. %s (%s)", i+1, step.Name, joined(", ", string(step.Kind), step.Model, step.Effort, string(step.Mode), only(step.ReadOnly, "read-only"),
			only(step.Wait, "waits for you"), only(step.TimeoutSeconds > 0, fmt.Sprintf("at most %d s", step.TimeoutSeconds)), review))
		p.block(quoted, step.Prompt+step.Command)
	}
}

// leaveFlags are what a run may do without the user.
func leaveFlags(cmd *cobra.Command, into *pipeline.Leave) {
	cmd.Flags().BoolVar(&into.Unattended, "unattended", false, "pipeline: run without stopping for me, but for tools' permissions, errors and a failing review")
	cmd.Flags().BoolVar(&into.AutoPush, "auto-push", false, "pipeline: open the pull request without me")
}
