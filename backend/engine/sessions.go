package engine

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"switchboard/backend/admission"
	"switchboard/backend/agent"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/engine/runner"
	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/principal"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

const (
	maxImages = 10
	// maxImage is the Messages API's 5 MB, which it counts in base64.
	maxImage = 5 << 20 * 3 / 4
)

// checkInput refuses a message that no agent could take, and sets each image's type from its content.
func checkInput(field, text string, images []agent.Image) error {
	if len(images) > maxImages {
		return fault.Field("images", "A message can have at most %d images.", maxImages)
	}
	for i, image := range images {
		images[i].MediaType = http.DetectContentType(image.Data)
		if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, images[i].MediaType) {
			return fault.Field("images", "Image %d is not a PNG, JPEG, GIF or WebP picture.", i+1)
		}
		if len(image.Data) > maxImage {
			return fault.Field("images", "Image %d is larger than the limit of 3.75 MB. Scale it down.", i+1)
		}
	}
	return prompt.Check(field, text)
}

// order turns a request into what Claim takes, and refuses what can be known to fail.
func (e *Engine) order(ctx context.Context, in StartSession) (order dispatch.Order, err error) {
	q := e.store.Queries
	if err := checkInput("prompt", in.Prompt, in.Images); err != nil {
		return order, err
	}
	at, err := locate(q, in.Project, in.Channel)
	if err != nil {
		return order, err
	}
	m, p, err := readMessage(q, in.Prompt, at.project)
	in.Choices = under(in.Choices, m)
	switch err := cmp.Or(err, prompt.Check("prompt", m.Text), checkChoices(q, &in.Choices)); {
	case err != nil:
		return order, err
	case p.ID == "":
		return order, ErrWhichProject
	case in.Runs != nil && in.Choices.Workspace == workspace.Folder:
		return order, trigger.ErrPipelineInFolder
	}
	if p, err = e.refreshProject(ctx, p.ID); err != nil {
		return order, err
	}
	order = dispatch.Order{
		Start:  session.Start{Principal: principal.From(ctx), ProjectID: p.ID, Frozen: session.Frozen{Choices: in.Choices, Channel: at.slack}},
		Prompt: m.Text, Typed: m.Text, Images: in.Images, Runs: in.Runs,
	}
	chosen, err := e.dispatch.Choose(q, p, order)
	if err != nil || chosen.Start.Frozen.Pull == 0 {
		return order, err
	}
	if p.Repo == "" {
		return order, fault.New(fault.NeedsUser, "%s", p.Problem)
	}
	pull, err := e.github.Client(p.Host).Proposal(github.Urgent(ctx), p.Repo, chosen.Start.Frozen.Pull)
	order.Title = prompt.Line(fmt.Sprintf("%s #%d: %s", chosen.Start.Frozen.Choices.Agent, pull.Number, pull.Title), 80)
	return order, err
}

// StartSession starts a session by hand.
func (e *Engine) StartSession(ctx context.Context, in StartSession) (s session.Session, err error) {
	order, err := e.order(ctx, in)
	if err != nil {
		return s, err
	}
	return write(e, func(tx *store.Tx) (session.Session, error) {
		gate, _, err := e.dispatch.Gate(tx)
		if err != nil {
			return s, err
		}
		if gate.AtFocusLimit() && !in.Force && !in.Queue {
			return s, fault.New(fault.Confirm, "You have %s going, and your focus limit is %d. Start this one anyway, or queue it.",
				plural(len(gate.Active), "session"), gate.Settings.FocusLimit)
		}
		id, err := e.dispatch.Claim(tx, order)
		if err == nil {
			err = alongside(ctx, tx, id)
		}
		if err != nil {
			return s, err
		}
		if in.Queue && gate.AtFocusLimit() {
			return e.dispatch.Admit(tx, id, admission.InTurn)
		}
		return e.dispatch.Admit(tx, id, admission.Asked)
	})
}

// Send stores a follow-up, which the session's process picks up or a new one is started for.
func (e *Engine) Send(ctx context.Context, in SendMessage) (session.Session, error) {
	if err := checkInput("message", in.Text, in.Images); err != nil {
		return session.Session{}, err
	}
	return e.revive(in.ID, func(tx *store.Tx, s session.Session) error {
		text, err := e.steer(ctx, tx, s, in.Text)
		if err == nil {
			err = alongside(ctx, tx, s.ID)
		}
		if err != nil {
			return err
		}
		if text == "" {
			return fault.Field("message", "The message has only directives. Write what the agent should do after them.")
		}
		if s.Progress != nil {
			return sendToRun(tx, s.ID, text, in.Images)
		}
		return tx.Prompt(s.ID, text, in.Images)
	})
}

// RetrySession lets a session that failed or was stopped carry on.
func (e *Engine) RetrySession(ctx context.Context, in Ref) (session.Session, error) {
	return e.revive(in.ID, func(tx *store.Tx, s session.Session) error {
		if s.State == session.Queued {
			return fault.New(fault.Conflict, "“%s” is in the queue (%s), and starts by itself. `switchboard queue start` starts it now.", s.Title, s.Detail)
		}
		if s.State != session.Failed && s.State != session.Stopped {
			return fault.New(fault.Conflict, "“%s” has neither failed nor been stopped. Send it a message instead.", s.Title)
		}
		if err := e.permit(ctx, tx.Queries, s, s.Choices); err != nil {
			return err
		}
		switch heard, err := atAgent(tx.Queries, s); {
		case err != nil:
			return err
		case !heard:
			return retryRun(tx, s.ID)
		case !s.Resumable:
			return tx.Say(s.ID, session.MessageNotice, "Trying again.")
		}
		return runner.CarryOn(tx, s.ID, "Carrying on.")
	})
}

// revive lets give store more work for a session, and wakes the session if it had ended.
func (e *Engine) revive(ref string, give func(*store.Tx, session.Session) error) (session.Session, error) {
	return write(e, func(tx *store.Tx) (session.Session, error) {
		s, err := tx.Session(ref)
		if err == nil {
			err = give(tx, s)
		}
		if err == nil {
			s, err = tx.Session(s.ID)
		}
		if err != nil {
			return s, err
		}
		s.Interruptions, s.ActiveAt, s.ArchivedAt = 0, tx.Now, 0
		if !s.Apply(session.Revive, "") {
			return s, tx.SaveSession(s)
		}
		if s.EventLabel != "" {
			event, err := tx.Event(s.EventID)
			if err := cmp.Or(err, refuseBusy(tx.Queries, trigger.Trigger{}, event)); err != nil {
				return s, err
			}
		}
		if s.Position, err = tx.EndOfQueue(); err == nil {
			err = tx.SaveSession(s)
		}
		if err != nil {
			return s, err
		}
		return e.dispatch.Admit(tx, s.ID, admission.Asked)
	})
}

// UpdateSession changes a session. A process that is running follows.
func (e *Engine) UpdateSession(ctx context.Context, in UpdateSession) (session.Session, error) {
	return write(e, func(tx *store.Tx) (session.Session, error) {
		s, err := tx.Session(in.ID)
		was := s
		if err == nil && in.Title != nil {
			s.Title, err = cleanName("title", "session", *in.Title)
		}
		if err == nil && in.Rules != nil {
			s.Rules, err = session.CleanRules(*in.Rules)
		}
		s.Choices.Mode = cmp.Or(*cmp.Or(in.Mode, &s.Choices.Mode), agent.ModeDefault)
		s.Choices.Model = strings.TrimSpace(*cmp.Or(in.Model, &s.Choices.Model))
		s.Choices.Effort = *cmp.Or(in.Effort, &s.Choices.Effort)
		if err := cmp.Or(err, s.Choices.Validate()); err != nil {
			return s, err
		}
		if s.Choices.Model != was.Choices.Model {
			if err := e.permit(ctx, tx.Queries, was, s.Choices); err != nil {
				return s, err
			}
		}
		if err := tx.SaveSession(s); err != nil {
			return s, err
		}
		if err := settleCovered(tx, s.ID); err != nil {
			return s, err
		}
		return tx.Session(s.ID)
	})
}

// StopSession stops a session, and returns once its processes are gone.
func (e *Engine) StopSession(ctx context.Context, in Ref) (session.Session, error) {
	s, err := write(e, func(tx *store.Tx) (session.Session, error) {
		s, err := tx.Session(in.ID)
		if err != nil {
			return s, err
		}
		return s, runner.Stop(tx, s)
	})
	if err == nil {
		err = e.runner.Await(ctx, s.ID)
	}
	if err == nil {
		err = e.keeper.Reassess(ctx, s.WorkspaceID)
	}
	if err != nil {
		return s, err
	}
	return e.store.Session(s.ID)
}
