package acp

import (
	"cmp"
	"context"
	"crypto/rand"
	"path/filepath"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
)

// openAsk is an ask that the agent waits on.
type openAsk struct {
	agent.Ask
	id string
	// answered is closed if the ask is withdrawn.
	answered chan agent.Decision
}

// inputDelay is how long opencode gets to say what the call that it asks about would do.
const inputDelay = 30 * time.Second

// permit answers an agent's request, by the rules or by asking the user.
func (p *process) permit(ctx context.Context, request sdk.RequestPermissionRequest) sdk.RequestPermissionResponse {
	var c *call
	p.locked(func() { c = p.call(request.ToolCall.ToolCallId) })
	if p.relay != nil {
		// Its request holds only a part of the input, and can overtake the update that holds the whole.
		select {
		case <-c.whole:
		case <-ctx.Done():
		case <-time.After(inputDelay):
		}
	}
	var a action
	var decision agent.Decision
	var ask *openAsk
	p.locked(func() {
		if c.done || p.ctx.Err() != nil || p.relay != nil && !c.announced {
			return
		}
		if p.relay == nil {
			c.patch(request.ToolCall)
		}
		p.announce(c)
		a = c.describe(p.workspace, p.home)
		switch asked := newAsk(p.workspace, a, p.launch.Mode); {
		case p.launch.ReadOnly && a.Kind == agent.CallEdit:
			decision.Message = child.ReadOnly
		case allowed(p.workspace, a, asked, p.launch):
			decision.Allow = true
		default:
			ask = p.put(asked)
		}
	})
	if ask != nil {
		select {
		case decision = <-ask.answered:
		case <-ctx.Done():
			p.locked(func() { p.withdraw(ask.id) })
		}
	}
	if p.ctx.Err() != nil {
		// Any answer would set a stopping agent going again.
		<-ctx.Done()
		return outcome(nil, false)
	}
	if decision.Allow && p.relay != nil && a.Kind == agent.CallRun {
		if err := p.admit(a.Target); err != nil {
			decision = agent.Decision{Message: "The command could not be started: " + err.Error()}
		}
	}
	if !decision.Allow {
		p.locked(func() { p.refuse(c, decision) })
	}
	return outcome(request.Options, decision.Allow)
}

// refuse keeps the reason, for which the protocol's answer has no room.
func (p *process) refuse(c *call, decision agent.Decision) {
	if c.done {
		return
	}
	c.refusal, p.turn.refused = child.Refusal(decision), true
	if p.relay != nil {
		p.record.Refusals[string(c.id)] = c.refusal
		p.save()
	} else if decision.Message != "" {
		p.turn.reasons = append(p.turn.reasons, decision.Message)
	}
}

// outcome never picks "always", which would outlast a rule that is taken away. Without a way to allow once, it cancels.
func outcome(options []sdk.PermissionOption, allow bool) sdk.RequestPermissionResponse {
	kind := sdk.PermissionOptionKindRejectOnce
	if allow {
		kind = sdk.PermissionOptionKindAllowOnce
	}
	for _, option := range options {
		if option.Kind == kind {
			return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(option.OptionId)}
		}
	}
	return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}
}

func newAsk(w child.Workspace, a action, mode agent.Mode) agent.Ask {
	ask := agent.Ask{Kind: agent.AskPermission, Call: a.Call, Dir: a.dir, Rules: suggest(w, a, mode)}
	if rel, inside := w.Resolve(a.dir); inside {
		ask.Dir = filepath.Join(w.Dir, rel)
	}
	ask.Fingerprint = child.Fingerprint(a.Tool, []any{a.Target, a.paths, a.Edits, a.Input}, ask.Dir)
	return ask
}

func (p *process) put(ask agent.Ask) *openAsk {
	open := &openAsk{Ask: ask, id: rand.Text(), answered: make(chan agent.Decision, 1)}
	p.asks[open.id] = open
	p.emit(agent.Asked{RequestID: open.id, Ask: child.HiddenAsk(ask, p.redact)})
	return open
}

// withdraw leaves the asks of a process that is ending, since a parked one still waits for the user.
func (p *process) withdraw(id string) {
	select {
	case <-p.ctx.Done():
	case <-p.conn.Done():
	default:
		if ask := p.asks[id]; ask != nil {
			delete(p.asks, id)
			close(ask.answered)
			p.emit(agent.Withdrawn{RequestID: id})
		}
	}
}

func (p *process) Answer(requestID string, decision agent.Decision) error {
	return p.change(func() error {
		ask := p.asks[requestID]
		if ask == nil {
			return child.ErrNotWaiting
		}
		if ask.Kind == agent.AskPlan && decision.Allow {
			mode := cmp.Or(decision.Mode, agent.ModeDefault)
			if err := child.CheckMode(mode); err != nil {
				return err
			}
			p.setMode(mode)
		}
		delete(p.asks, requestID)
		ask.answered <- decision
		return nil
	})
}
