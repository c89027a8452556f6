package claude

import (
	"time"

	"switchboard/backend/agent/child"

	"switchboard/backend/agent"
)

// turn runs from the first sign of work until claude is idle with nothing queued. That can span several
// of claude's own turns, each with a result.
type turn struct {
	working, idle bool
	// trouble is what is known so far of why claude's present turn is going wrong.
	trouble trouble
	// failure and answer are those of the latest result. A verdict stands until another is given, since a
	// resumed agent may give it and then answer the word to carry on.
	failure *agent.Failure
	answer  string
	verdict *agent.Verdict
}

func (p *process) receive(m message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch m.Type {
	case "stream_event":
		p.streamed(m)
	case "assistant":
		p.said(m)
	case "user":
		p.returned(m)
	case "keep_alive":
		// A hung claude sends these too.
		return
	default:
		// What claude says of its own stopping is no news: a parked ask, for one, is not withdrawn.
		if p.stopped {
			p.lastWords(m)
			return
		}
		p.control(m)
	}
	if time.Since(p.lastSign) >= time.Second {
		p.emit(agent.Alive{})
	}
}

func (p *process) lastWords(m message) {
	switch m.Type {
	case "command_lifecycle":
		if m.State == "started" {
			p.accept(m.CommandID)
		}
	case "result":
		p.reportCost(m)
	}
}

func (p *process) control(m message) {
	switch m.Type {
	case "system":
		p.system(m)
	case "command_lifecycle":
		p.lifecycle(m)
	case "result":
		p.result(m)
	case "rate_limit_event":
		p.turn.trouble.limited(m)
	case "control_request":
		p.requested(m.RequestID, m.Request)
	case "control_cancel_request":
		if _, ok := p.asks[m.RequestID]; ok {
			delete(p.asks, m.RequestID)
			p.emit(agent.Withdrawn{RequestID: m.RequestID})
		}
	}
}

func (p *process) system(m message) {
	if mode := agent.Mode(m.PermissionMode); mode != p.mode && child.CheckMode(mode) == nil {
		p.mode = mode
		p.emit(agent.ModeChanged{Mode: mode})
	}
	switch m.Subtype {
	case "session_state_changed":
		if p.turn.idle = m.State == "idle"; p.turn.idle {
			p.finish()
		} else {
			p.begin()
		}
	case "init":
		p.begin()
		p.reportTasks()
		if p.turn.failure != nil {
			p.notice("%s", p.turn.failure.Message)
			p.turn.failure = nil
		}
	case "background_tasks_changed":
		p.tasksChanged(m)
	case "api_retry":
		p.retrying(m)
	case "compact_boundary":
		p.notice("The conversation was summarised to make room.")
	case "informational":
		if m.Level == "warning" {
			p.notice("%s", m.Content)
		}
	}
}

func (p *process) lifecycle(m message) {
	switch m.State {
	case "queued":
	case "started":
		p.accept(m.CommandID)
	case "completed":
		// An input that the transcript already holds is completed without having started, and no idle state follows.
		if p.pending[m.CommandID] {
			p.accept(m.CommandID)
			p.finish()
		}
	default:
		if p.pending[m.CommandID] {
			p.accept(m.CommandID)
			delete(p.sent, m.CommandID)
			p.notice("Claude Code dropped a message before reading it. Send it again.")
			p.finish()
		}
	}
}

func (p *process) accept(id string) {
	if p.pending[id] {
		delete(p.pending, id)
		p.emit(agent.Accepted{InputID: id})
	}
}

func (p *process) result(m message) {
	for _, id := range m.InputIDs {
		p.accept(id)
	}
	p.closeBlocks()
	p.reportCost(m)
	p.turn.failure = p.turn.trouble.explain(m, p.conn.redact)
	p.turn.trouble, p.turn.answer = trouble{}, p.conn.redact(m.Result)
	if m.Verdict != nil {
		p.turn.verdict = m.Verdict
		m.Verdict.Findings = p.conn.redact(m.Verdict.Findings)
	}
	if p.turn.failure != nil && p.turn.failure.Cause == agent.CauseSignedOut {
		p.signedOut()
	}
}

func (p *process) begin() {
	if !p.turn.working {
		p.turn = turn{working: true}
		p.emit(agent.TurnStarted{})
	}
}

func (p *process) finish() {
	if p.turn.working && p.turn.idle && len(p.pending) == 0 {
		p.emit(agent.TurnEnded{Failure: p.turn.failure, Answer: p.turn.answer, Verdict: p.turn.verdict})
		p.turn = turn{}
	}
}

// wakeDelay is how long claude gets to start the turn in which it hears of a finished task.
const wakeDelay = 2 * time.Second

// tasks counts background tasks. A fall is reported only once that turn has started, since an agent with
// no turn and no tasks looks finished and is stopped.
type tasks struct {
	live, reported int
	timer          *time.Timer
}

func (t *tasks) cancel() {
	if t.timer != nil {
		t.timer.Stop()
	}
}

func (p *process) tasksChanged(m message) {
	p.tasks.cancel()
	p.tasks.live = 0
	for _, task := range m.Tasks {
		if !task.Ambient {
			p.tasks.live++
		}
	}
	if p.tasks.live >= p.tasks.reported {
		p.reportTasks()
		return
	}
	p.tasks.timer = time.AfterFunc(wakeDelay, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.reportTasks()
	})
}

func (p *process) reportTasks() {
	if p.tasks.reported != p.tasks.live {
		p.tasks.reported = p.tasks.live
		p.emit(agent.Background{Tasks: p.tasks.live})
	}
}
