package macrorun

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/launcher"
	"switchboard/backend/macro"
	"switchboard/backend/notify"
	"switchboard/backend/proc"
	"switchboard/backend/secret"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// mostOutput is how much of a command's output later steps can use.
const mostOutput = 1 << 20

// outcome is what a step gave.
type outcome struct {
	result string
	// partial is true when result is only the end of a command's output, which no later step may take for all of it.
	partial   bool
	sessionID string
	err       error
}

func (o outcome) record(into *macro.StepRecord, redact func(string) string, now stamp.Time) {
	into.State, into.EndedAt, into.SessionID = macro.Finished, now, o.sessionID
	if o.sessionID == "" {
		into.Result = macro.Cut(redact(o.result), macro.MostRecorded)
	}
	if o.partial {
		into.Result = "[over 1 MB, which is too much for later steps to use]\n" + into.Result
	}
	if o.err != nil {
		into.State, into.Error = macro.Failed, macro.Cut(redact(o.err.Error()), macro.MostRecorded)
	}
}

func (o outcome) keep(scene macro.Scene, name string) {
	if !o.partial {
		scene.Values.Set(name, o.result)
	}
}

func redactor(steps []macro.Step) func(string) string {
	env := os.Environ()
	for _, s := range steps {
		env = append(env, s.Env...)
	}
	return secret.Redactor(env)
}

// marker is in the environment of a run's commands, by which they are found after a crash.
func marker(runID string) string { return "SWITCHBOARD_MACRO_RUN=" + runID }

// perform does one step.
func (r *Runner) perform(ctx context.Context, run macro.MacroRun, s macro.Filled) outcome {
	did, err := within(ctx, r, s.Timeout(), func(ctx context.Context) (did outcome, err error) {
		switch s.Kind {
		case macro.Notify:
			if err := r.Notify(ctx, notify.Notice{Title: s.Title, Body: s.Body}); err != nil {
				return did, fault.New(fault.NeedsUser, "The system did not take the notification (%v). Check that a notification service runs.", err)
			}
		case macro.Read:
			content, err := r.Servers.Read(ctx, s.Server, s.Resource)
			return outcome{result: content.Text}, err
		case macro.Call:
			content, err := r.Servers.Call(ctx, s.Server, s.Tool, json.RawMessage(s.Arguments))
			return outcome{result: content.Text}, err
		case macro.Command:
			return r.command(ctx, run, s)
		case macro.Open:
			err = launcher.Browser(ctx, s.URL)
		case macro.Session, macro.Pipeline:
			did.sessionID, err = r.startWork(run.ID, s)
			did.result = did.sessionID
		}
		return did, err
	})
	did.err = err
	return did
}

// place is a command's program and its working folder.
type place struct{ program, dir string }

func (r *Runner) program(plan macro.Plan, written macro.Step) (place, error) {
	p, projectErr := r.Store.ProjectOf(trigger.Trigger{ProjectID: plan.ProjectID})
	home, err := os.UserHomeDir()
	if err := cmp.Or(projectErr, err); err != nil {
		return place{}, err
	}
	expand := func(path string) string {
		if path == "~" || strings.HasPrefix(path, "~/") {
			return home + path[1:]
		}
		return path
	}
	dir, program := expand(cmp.Or(written.Dir, p.Path, home)), expand(written.Command)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return place{}, fault.New(fault.NeedsUser, "The folder %s is not there. Give the step another.", dir)
	}
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		program = filepath.Join(dir, program)
	}
	if program, err = exec.LookPath(program); err != nil {
		return place{}, fault.New(fault.NeedsUser, "The program %s was not found, or may not be run. Install it, or give its whole path.", written.Command)
	}
	// On Windows a bare name can turn out to be a batch file.
	return place{program, dir}, macro.CheckCode(program, written.Args)
}

func (r *Runner) command(ctx context.Context, run macro.MacroRun, s macro.Filled) (outcome, error) {
	at, err := r.program(run.Plan, s.Written)
	if err != nil {
		return outcome{}, err
	}
	stdout, stderr := &counted{Tail: git.Tail{Limit: mostOutput}}, &git.Tail{Limit: 2000}
	cmd := proc.Command(ctx, at.program, s.Args...)
	cmd.Dir, cmd.Env, cmd.Contained = at.dir, append(append(git.Environ(), s.Env...), marker(run.ID)), true
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.Stdin), stdout, stderr
	err = cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = fault.New(fault.NeedsUser, "%s", strings.TrimSpace(s.Command+" failed ("+err.Error()+"). "+stderr.String()))
	}
	return outcome{result: stdout.String(), partial: stdout.n > mostOutput}, err
}

type counted struct {
	git.Tail
	n int
}

func (c *counted) Write(p []byte) (int, error) {
	c.n += len(p)
	return c.Tail.Write(p)
}

// startWork queues a session for whoever the run is for. That of an automatic run is an automatic start.
func (r *Runner) startWork(runID string, s macro.Filled) (sessionID string, err error) {
	err = r.edit(runID, func(tx *store.Tx, run *macro.MacroRun) error {
		parent, err := tx.Start(runID)
		if err != nil {
			return err
		}
		if err := refuseSecond(tx.Queries, *run); err != nil {
			return err
		}
		order := dispatch.Order{Prompt: s.Prompt, Context: s.Context, Runs: s.Runs(), Start: session.Start{
			Principal: parent.Principal, ProjectID: cmp.Or(s.Project, run.Plan.ProjectID), TriggerID: run.TriggerID, ParentID: runID,
			Frozen: session.Frozen{Choices: s.Choices, TriggerName: run.Name},
		}}
		if e := run.Plan.Event; order.Start.ProjectID == run.Plan.ProjectID {
			order.Title, order.BranchHint, order.Base, order.ForkPull = e.SessionTitle, e.BranchHint, e.Base, e.ForkPull
		}
		sessionID, err = r.Dispatch.Claim(tx, order)
		return err
	})
	return sessionID, err
}

// refuseSecond keeps an issue or a card to one session. The sessions of one run are meant to go together.
func refuseSecond(q store.Queries, run macro.MacroRun) error {
	if run.EventID == "" || !run.Plan.Filter.Kind.Exclusive() || slices.ContainsFunc(run.Steps, func(s macro.StepRecord) bool { return s.SessionID != "" }) {
		return nil
	}
	busy, err := q.SubjectBusy(run.Plan.Event.Subject)
	if busy {
		return fault.New(fault.Conflict, "%s already has a session that has not ended. Stop that one, then run the macro again.", run.Plan.Event.Label)
	}
	return err
}
