package runner

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"switchboard/backend/agent"
	"switchboard/backend/engine/keeper"
	"switchboard/backend/feed"
	"switchboard/backend/pipeline"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// editRun changes the session's run, unless the user has stopped it or moved it on since this step began.
func (r *run) editRun(edit func(*store.Tx, session.Session, *pipeline.Run) error) (current pipeline.Run, err error) {
	err = r.Store.Write(func(tx *store.Tx) error {
		s, err := tx.AnySession(r.id)
		if err != nil {
			return err
		}
		if !r.wanted(s) {
			return context.Canceled
		}
		if current, err = tx.Run(r.id); err != nil {
			return err
		}
		if err := edit(tx, s, &current); err != nil {
			return err
		}
		_, err = tx.SaveRun(current)
		return err
	})
	return current, err
}

// wanted reports whether the session still asks for what this run was started to do.
func (r *run) wanted(s session.Session) bool { return s.State.Active() && s.Turn() == r.turn }

// conduct does one step of a pipeline, or as much as it can without the user. It reports whether the step
// needs an agent, whose prompt is then pending. Each step ends its run, and the supervisor starts the next.
func (r *run) conduct(ctx context.Context, place *keeper.Place, brief *briefing) (needsAgent bool, err error) {
	var waits bool
	current, err := r.editRun(func(tx *store.Tx, s session.Session, current *pipeline.Run) error {
		if err := briefed(tx, s, brief); err != nil || !current.Open() {
			return err
		}
		waits = current.Waits()
		return r.beginPass(tx, s, current)
	})
	if err != nil {
		return false, err
	}
	switch r.step = new(current.Step()); {
	case !current.Open():
		return false, r.endRun(ctx, place)
	case waits:
		return false, nil
	case current.Step().Kind == pipeline.Command:
		return false, r.command(ctx, place, current.Step())
	case current.Step().Kind == pipeline.Push:
		return false, r.push(ctx, place, current)
	}
	return true, nil
}

// beginPass opens the step's part of the conversation, and asks the user or sets the step going.
func (r *run) beginPass(tx *store.Tx, s session.Session, current *pipeline.Run) error {
	pass, step := current.Pass(), current.Step()
	if pass.Seq == 0 {
		heading := session.Message{SessionID: s.ID, Kind: session.MessageStep, Text: step.Name}
		if err := tx.SaveMessage(&heading); err != nil {
			return err
		}
		pass.Seq = heading.Seq
	}
	if current.Waits() {
		ask := agent.Ask{Kind: agent.AskStep, Call: agent.Call{Kind: agent.CallOther, Target: step.Name, Input: cmp.Or(step.Command, step.Prompt)}}
		if current.Repeats() {
			ask.Reason = "Switchboard stopped while this command was running, so it may have done part of its work."
		}
		return askUser(tx, s, ask)
	}
	if step.Kind == pipeline.Command {
		pass.Starts++
	}
	if pass.State == pipeline.Due {
		pass.State, pass.StartedAt = pipeline.Running, tx.Now
		if step.Kind == pipeline.Agent {
			return r.beginConversation(tx, s, current)
		}
	}
	if step.Kind != pipeline.Agent {
		s.Apply(session.Launch, "")
	}
	return tx.SaveSession(s)
}

// beginConversation gives an agent's step a conversation of its own, with the step's settings and prompt.
func (r *run) beginConversation(tx *store.Tx, s session.Session, current *pipeline.Run) error {
	start, err := tx.Start(s.StartID)
	if err != nil {
		return err
	}
	task, err := tx.FirstMessage(s.ID)
	if err != nil {
		return err
	}
	file, err := r.Config.File()
	if err != nil {
		return err
	}
	p, err := tx.Project(s.ProjectID)
	if err != nil {
		return err
	}
	s.Choices = current.Step().Choices(file, start.Frozen.Choices)
	if err := file.Permit(start.Principal, s.Choices, p.Repo); err != nil {
		return err
	}
	s.ConversationID, s.Resumable, s.Interruptions, s.Todos, s.ContextTokens = uuid.NewString(), false, 0, nil, 0
	if err := tx.SaveSession(s); err != nil {
		return err
	}
	m := session.Message{SessionID: s.ID, Kind: session.MessageUser, Key: uuid.NewString(), Pending: true}
	m.Text, m.Extra.Context = current.Prompt(task.Text, task.Extra.Context)
	m.Extra.Images = task.Extra.Images
	return tx.SaveMessage(&m)
}

// endRun ends the session of a run that has no step left, or has stopped at a fault.
func (r *run) endRun(ctx context.Context, place *keeper.Place) error {
	outcome := r.Keeper.Outcome(ctx, place.Workspace)
	_, err := r.editRun(func(tx *store.Tx, s session.Session, current *pipeline.Run) error {
		if !current.Done() {
			return fail(tx, s, current.Stopped)
		}
		s.Apply(session.Launch, "")
		return complete(tx, s, outcome)
	})
	return err
}

func (r *run) command(ctx context.Context, place *keeper.Place, step pipeline.Step) error {
	r.caption(prompt.Line("running "+step.Command, 60))
	note := keeper.Run(ctx, place.Path, step.Command, time.Duration(step.TimeoutSeconds)*time.Second)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	_, err := r.editRun(func(tx *store.Tx, _ session.Session, current *pipeline.Run) error {
		if result := note.Extra.Result; result.Failed {
			current.Fault(note.Text+"\n\n"+result.Output, tx.Now)
		} else {
			current.Succeed(result.Output, tx.Now)
		}
		note.SessionID = r.id
		tx.Touch(feed.Changes, r.id)
		return tx.SaveMessage(&note)
	})
	return err
}

// done ends the process of an agent that has nothing left to do. A step's result is on disk first, so that no
// crash repeats a finished step.
func (r *run) done() error {
	if r.step == nil {
		r.stop(ending{done: true})
		return nil
	}
	more := false
	current, err := r.editRun(func(tx *store.Tx, _ session.Session, current *pipeline.Run) (err error) {
		if more, err = hasPending(tx, r.id); more || err != nil {
			return err
		}
		if err := tx.CloseRequests(r.id); err != nil {
			return err
		}
		return judge(tx, current, r.last)
	})
	if !more {
		r.stop(ending{handOver: err == nil && current.Open() && r.background == 0})
	}
	return unlessMovedOn(err)
}

// judge ends an agent's step by how its last turn ended. A missing verdict is not a pass.
func judge(tx *store.Tx, current *pipeline.Run, turn agent.TurnEnded) error {
	step := current.Step()
	switch {
	case step.Review == nil:
		current.Succeed(turn.Answer, tx.Now)
		return nil
	case turn.Verdict == nil:
		current.Halt(step.Name+" gave no verdict, which is not a pass. Retry the step, or skip it.", tx.Now)
		return nil
	}
	word := "passed"
	if turn.Verdict.Pass {
		current.Succeed(turn.Verdict.Findings, tx.Now)
	} else {
		word = "found fault"
		current.Fault(turn.Verdict.Findings, tx.Now)
	}
	return tx.SaveMessage(&session.Message{
		SessionID: current.SessionID, Kind: session.MessageNotice, Text: fmt.Sprintf("%s %s.", step.Name, word),
		Extra: session.Extra{Result: &session.Result{Output: turn.Verdict.Findings, Failed: !turn.Verdict.Pass}},
	})
}

// Redirect lets the user, or something that they have allowed, move a run to another step. Whatever the run
// was doing or asking ends.
func Redirect(tx *store.Tx, sessionID string, move func(*pipeline.Run) error) error {
	current, err := tx.Run(sessionID)
	if err == nil {
		err = move(&current)
	}
	if err == nil {
		_, err = tx.SaveRun(current)
	}
	if err == nil {
		err = tx.CloseRequests(sessionID)
	}
	if err == nil {
		err = dropPending(tx, sessionID)
	}
	if err != nil {
		return err
	}
	return Reconsider(tx, sessionID)
}

// dropPending keeps what was meant for one conversation from reaching the next.
func dropPending(tx *store.Tx, sessionID string) error {
	open, err := tx.OpenMessages(sessionID)
	for _, m := range open {
		if err == nil && m.Pending {
			m.Pending = false
			err = tx.SaveMessage(&m)
		}
	}
	return err
}
