package acp

import (
	"crypto/rand"
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
)

// transcript is what it takes to turn an agent's updates into text, calls and to-dos.
type transcript struct {
	block *block
	calls map[sdk.ToolCallId]*call
	// replayed is the user's last message among those that loading a session plays back. A prompt has one block of text.
	replayed string
	// carried is the part of the record's cost that earlier processes spent.
	carried float64
}

// block is text that is being streamed. It ends when anything else begins.
type block struct {
	id, message string
	thinking    bool
	text        strings.Builder
}

func (p *process) updated(n sdk.SessionNotification) {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := n.Update
	if p.alive(); !p.turn.working {
		if u.UserMessageChunk != nil && u.UserMessageChunk.Content.Text != nil {
			p.replayed = u.UserMessageChunk.Content.Text.Text
		}
		return
	}
	switch {
	case n.SessionId != p.record.Session:
	case u.AgentMessageChunk != nil:
		p.said(u.AgentMessageChunk.Content, u.AgentMessageChunk.MessageId, false)
	case u.AgentThoughtChunk != nil:
		p.said(u.AgentThoughtChunk.Content, u.AgentThoughtChunk.MessageId, true)
	case u.ToolCall != nil:
		t, c := u.ToolCall, p.call(u.ToolCall.ToolCallId)
		c.name, c.title, c.kind, c.input, c.content, c.locations, c.output = t.Title, t.Title, t.Kind, t.RawInput, t.Content, t.Locations, t.RawOutput
		p.progress(c, t.Status)
	case u.ToolCallUpdate != nil:
		t, c := u.ToolCallUpdate, p.call(u.ToolCallUpdate.ToolCallId)
		c.patch(sdk.ToolCallUpdate{Title: t.Title, Kind: t.Kind, RawInput: t.RawInput, RawOutput: t.RawOutput, Content: t.Content, Locations: t.Locations})
		status, _ := t.Status.Value()
		p.progress(c, status)
	case u.Plan != nil:
		p.planned(u.Plan.Entries)
	case u.UsageUpdate != nil && p.relay == nil:
		if cost := u.UsageUpdate.Cost; cost != nil && cost.Currency == "USD" {
			p.record.Cost = cost.Amount
			p.save()
		}
		p.emit(agent.Usage{CostUSD: max(0, p.record.Cost-p.carried), ContextTokens: int(u.UsageUpdate.Used), ContextWindow: int(u.UsageUpdate.Size)})
	}
}

func (p *process) said(content sdk.ContentBlock, messageID *sdk.MessageId, thinking bool) {
	if content.Text == nil || content.Text.Text == "" {
		return
	}
	p.reach(begun)
	var message string
	if messageID != nil {
		message = string(*messageID)
	}
	if p.block == nil || p.block.thinking != thinking || p.block.message != message {
		p.closeBlock()
		p.block = &block{id: rand.Text(), message: message, thinking: thinking}
	}
	p.block.text.WriteString(content.Text.Text)
	p.emit(agent.Text{Block: p.block.id, Text: p.redact(content.Text.Text), Thinking: thinking})
}

func (p *process) closeBlock() {
	if b := p.block; b != nil {
		text := p.redact(b.text.String())
		if p.block = nil; !b.thinking {
			p.turn.answer = text
		}
		p.emit(agent.Text{Block: b.id, Text: text, Thinking: b.thinking, Final: true})
	}
}

func (p *process) call(id sdk.ToolCallId) *call {
	if p.calls[id] == nil {
		p.reach(begun)
		p.closeBlock()
		p.calls[id] = &call{id: id, whole: make(chan struct{})}
	}
	return p.calls[id]
}

// progress reports a call once its input is whole, which it need not be while it is pending.
func (p *process) progress(c *call, status sdk.ToolCallStatus) {
	if c.done || status == "" || status == sdk.ToolCallStatusPending {
		return
	}
	if p.announce(c); status == sdk.ToolCallStatusInProgress {
		return
	}
	for id, ask := range p.asks {
		if ask.Call.ID == string(c.id) {
			p.withdraw(id)
		}
	}
	var list struct{ Todos []sdk.PlanEntry }
	switch failed := status == sdk.ToolCallStatusFailed; {
	case c.name != todoTool:
		output, badExit := c.result()
		p.emit(agent.Returned{CallID: string(c.id), Output: p.redact(output), Failed: failed || badExit})
	case !failed && json.Unmarshal(c.input, &list) == nil:
		p.planned(list.Todos)
	}
	*c = call{id: c.id, whole: c.whole, announced: true, done: true}
}

func (p *process) announce(c *call) {
	if c.announced {
		return
	}
	c.announced = true
	close(c.whole)
	if c.name != todoTool {
		p.emit(agent.Called{Call: child.Hidden(c.describe(p.workspace, p.home).Call, p.redact)})
	}
}

func (p *process) planned(entries []sdk.PlanEntry) {
	todos := []agent.Todo{}
	for _, entry := range entries {
		todo := agent.Todo{Text: entry.Content, State: agent.TodoDone}
		switch entry.Status {
		case sdk.PlanEntryStatusPending:
			todo.State = agent.TodoPending
		case sdk.PlanEntryStatusInProgress:
			todo.State = agent.TodoDoing
		default:
		}
		todos = append(todos, todo)
	}
	p.emit(agent.Todos{Items: todos})
}
