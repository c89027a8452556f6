package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/receipt"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

func runCommands() *cobra.Command {
	var in engine.ListRuns
	list := paged("list", "List runs", func(c *call, page store.Page) (store.List[engine.RunRow], error) {
		in.Page = page
		return do(c, api.ListRuns, in)
	}, func(r engine.RunRow) string { return r.ID }, func(p *printer, runs []engine.RunRow) {
		table(p, runs, "No runs yet. Start one with `switchboard pipeline run`.", "ID,STATE,TITLE,STEP,DETAIL", func(r engine.RunRow) []string {
			return []string{r.ID, string(r.State), r.Title, stepOf(r.Session), r.Detail}
		})
	})
	projectFilter(list, &in.Project)
	var step string
	retry := command("retry ID", "Start the current step afresh", func(c *call) (engine.RunDetail, error) {
		return do(c, api.RetryStep, engine.RetryStep{ID: c.args[0], Step: step})
	}, showRun)
	retry.Flags().StringVar(&step, "step", "", "go back to the step with this `NAME`")
	cmd := group("run", "Follow and steer the runs of pipelines",
		list,
		command("show ID", "Show a run's steps and what it waits for", byID(api.GetRun), showRun),
		continueRun(), retry,
		command("skip ID", "Pass over the current step", byID(api.SkipStep), showRun),
		command("stop ID", "Stop a run and end its processes", func(c *call) (engine.RunDetail, error) {
			run, err := do(c, api.GetRun, c.ref())
			if err == nil {
				_, err = do(c, api.StopSession, engine.Ref{ID: run.ID})
			}
			if err != nil {
				return run, err
			}
			return do(c, api.GetRun, engine.Ref{ID: run.ID})
		}, showRun),
	)
	cmd.Long = cmd.Short + ".\nA run is also a session: `session log`, `allow`, `send`, `diff` and the rest take its id."
	return cmd
}

func runPipeline() *cobra.Command {
	in := engine.StartSession{Runs: &pipeline.Start{}}
	cmd := command("run NAME", "Start a run of a pipeline", func(c *call) (engine.RunDetail, error) {
		in.Runs.Pipeline = c.args[0]
		if err := c.need("task"); err != nil {
			return engine.RunDetail{}, err
		}
		s, err := c.start(in)
		if err != nil {
			return engine.RunDetail{}, err
		}
		return do(c, api.GetRun, engine.Ref{ID: s.ID})
	}, showRun)
	cmd.Flags().StringVar(&in.Prompt, "task", "", "the `TEXT` that fills {{task}} in the steps")
	cmd.Flags().StringVar(&in.Choices.Profile, "profile", "", "a `PROFILE` from \"switchboard profile list\"")
	cmd.Flags().StringVar(&in.Choices.Model, "model", "", "the `MODEL` of the steps that name none")
	leaveFlags(cmd, &in.Runs.Leave)
	startFlags(cmd, &in)
	return cmd
}

func continueRun() *cobra.Command {
	var words agent.Proposal
	cmd := command("continue ID", "Approve the plan, start the step, run the tests or push; or carry on after a stop or a failure", func(c *call) (engine.RunDetail, error) {
		if !c.given("message") && !c.given("title") && !c.given("body") {
			return do(c, api.ContinueRun, c.ref())
		}
		run, err := do(c, api.GetRun, c.ref())
		if err != nil {
			return run, err
		}
		if len(run.Requests) == 0 || run.Requests[0].Ask.Proposal == nil {
			return run, fault.New(fault.Conflict, "The run does not wait at Push, so it has no message, title or body to change.")
		}
		edited := run.Requests[0].Ask.Proposal
		change(c, "message", &edited.Message, words.Message)
		change(c, "title", &edited.Title, words.Title)
		change(c, "body", &edited.Body, words.Body)
		if _, err := do(c, api.Answer, engine.Answer{Session: run.ID, Request: run.Requests[0].ID, Decision: agent.Decision{Allow: true, Proposal: edited}}); err != nil {
			return run, err
		}
		return do(c, api.GetRun, engine.Ref{ID: run.ID})
	}, showRun)
	cmd.Flags().StringVar(&words.Message, "message", "", "at Push, the commit's `TEXT`")
	cmd.Flags().StringVar(&words.Title, "title", "", "at Push, the pull request's `TITLE`")
	cmd.Flags().StringVar(&words.Body, "body", "", "at Push, the pull request's `TEXT`")
	return cmd
}

func stepOf(s session.Session) string {
	if s.Progress == nil {
		return ""
	}
	return fmt.Sprintf("%s, %d of %d", s.Progress.Steps[s.Progress.Current].Name, s.Progress.Current+1, len(s.Progress.Steps))
}

func showRun(p *printer, run engine.RunDetail) {
	p.fields(append([]field{
		{"Run", run.Title}, {"ID", run.ID}, {"State", stateOf(run.Session)}, {"Pipeline", run.Pipeline.Name}, {"Branch", run.Branch},
	}, pullFields(run.Session)...)...)
	p.gap()
	rows := make([][]string, 0, len(run.Passes))
	for _, pass := range run.Passes {
		summary, _, _ := strings.Cut(strings.TrimSpace(pass.Result), "\n")
		state := string(pass.State)
		if pass.State == pipeline.Running || pass.State == pipeline.Due {
			state = string(run.State)
		}
		rows = append(rows, []string{run.Pipeline.Steps[pass.Step].Name, state, when(pass.StartedAt), summary})
	}
	for _, step := range run.Steps {
		if step.State == session.StepAhead {
			rows = append(rows, []string{step.Name, string(step.State), "", ""})
		}
	}
	table(p, rows, "", "STEP,STATE,STARTED,RESULT", func(row []string) []string { return row })
	for _, pass := range slices.Backward(run.Passes) {
		if pass.Receipt != nil {
			p.gap()
			p.line("Tests: %s. `switchboard session log %s --full` has their output.", pass.Receipt.Verdict, run.ID)
			showDeletedTests(p, *pass.Receipt)
			break
		}
	}
	for _, request := range run.Requests {
		p.gap()
		showWaiting(p, request)
	}
}

func showDeletedTests(p *printer, r receipt.Receipt) {
	if len(r.DeletedTests) > 0 {
		p.line("  Test files deleted: %s", strings.Join(r.DeletedTests, ", "))
	}
}

func (v *logView) receipt(p *printer, r receipt.Receipt) {
	showDeletedTests(p, r)
	for i, trial := range []receipt.Trial{r.Before, r.After} {
		p.line("  %s: %s", []string{"Before", "After"}[i], cmp.Or(trial.Trouble, only(trial.Passed, "passed"), "failed"))
		p.block(quoted, v.folded(trial.Output))
	}
}
