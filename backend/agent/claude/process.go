package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"

	"switchboard/backend/agent/child"

	"switchboard/backend/agent"
	"switchboard/backend/proc"

	"github.com/google/uuid"
)

// process is one session's claude.
type process struct {
	conn      *conn
	workspace workspace
	readOnly  bool
	record    record
	signedOut func()
	outbox    *child.Queue[agent.Event]
	events    chan agent.Event

	// mu guards the rest, and keeps events in the order of the changes that they report.
	mu         sync.Mutex
	stopped    bool
	unprepared *agent.Failure
	lastSign   time.Time
	mode       agent.Mode
	// sent holds the id of every input of this process, and pending those that have not started.
	sent, pending map[string]bool
	asks          map[string]openAsk // by request id
	folders       map[string]string  // by call id
	turn          turn
	transcript    transcript
	tasks         tasks
}

func newProcess(c *conn, w workspace, mode agent.Mode, signedOut func()) *process {
	return &process{
		conn: c, workspace: w, mode: mode, signedOut: signedOut,
		outbox: child.NewQueue[agent.Event](), events: make(chan agent.Event),
		sent: map[string]bool{}, pending: map[string]bool{}, asks: map[string]openAsk{}, folders: map[string]string{},
		transcript: transcript{open: map[string]*openBlock{}, todos: map[string][]agent.Todo{}},
	}
}

// prepare queues a request that the session must not run without.
func (p *process) prepare(request object) {
	_ = p.conn.send(request, func(_ json.RawMessage, err error) {
		if err != nil {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.unprepared = &agent.Failure{Cause: agent.CauseOther, Message: "The session could not be set up. " + err.Error()}
			p.conn.stop()
		}
	})
}

func (p *process) deliver() {
	defer close(p.events)
	p.outbox.Drain(func(event agent.Event) { p.events <- event })
}

func (p *process) emit(event agent.Event) {
	p.lastSign = time.Now()
	p.outbox.Push(event)
}

func (p *process) notice(format string, args ...any) {
	p.emit(agent.Notice{Text: p.conn.redact(fmt.Sprintf(format, args...))})
}

func (p *process) exited(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeBlocks()
	p.tasks.cancel()
	var failure *agent.Failure
	switch {
	case p.stopped:
	case p.unprepared != nil:
		failure = p.unprepared
	case !p.turn.working && p.turn.failure != nil:
		// A result outside any turn is why claude would not start, as for a conversation that it does not have.
		failure = p.turn.failure
	default:
		failure = child.Crash("Claude Code", err, p.conn.stderr.Quote(p.conn.redact))
	}
	p.emit(agent.Exited{Failure: failure})
	p.outbox.Close()
}

func (p *process) Identity() proc.Identity { return p.conn.cmd.Identity() }

func (p *process) Events() <-chan agent.Event { return p.events }

func (p *process) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	p.conn.stop()
}

func (p *process) Send(input agent.Input) error {
	if err := uuid.Validate(input.ID); err != nil {
		return fmt.Errorf("the message's id: %w", err)
	}
	// claude drops an input that it has answered. One that it holds unanswered it would show the model a second time.
	if p.record.holds(input.ID) {
		input.Text, input.Images = child.GoOn, nil
	}
	var blocks []object
	for _, image := range input.Images {
		blocks = append(blocks, object{"type": "image", "source": object{"type": "base64", "media_type": image.MediaType, "data": image.Data}})
	}
	if strings.TrimSpace(input.Text) != "" {
		blocks = append(blocks, object{"type": "text", "text": input.Text})
	}
	if blocks == nil {
		return child.ErrEmpty
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	// claude says nothing about an id that this same process has had.
	if p.sent[input.ID] && !p.conn.ended() {
		if !p.pending[input.ID] {
			p.emit(agent.Accepted{InputID: input.ID})
		}
		return nil
	}
	p.sent[input.ID], p.pending[input.ID] = true, true
	return p.conn.write(object{
		"type": "user", "uuid": input.ID, "parent_tool_use_id": nil, "message": object{"role": "user", "content": blocks},
		// Without this, @file is read and sent with no permission asked, and /command runs.
		"client_composed": true,
	})
}

func (p *process) Answer(requestID string, decision agent.Decision) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	ask, ok := p.asks[requestID]
	if !ok {
		return child.ErrNotWaiting
	}
	response, err := ask.response(decision)
	if err != nil {
		return err
	}
	delete(p.asks, requestID)
	return p.conn.respond(requestID, response)
}

func (p *process) SetMode(ctx context.Context, mode agent.Mode) error {
	if err := child.CheckMode(mode); err != nil {
		return err
	}
	return p.change(ctx, object{"subtype": "set_permission_mode", "mode": mode})
}

func (p *process) SetModel(ctx context.Context, model string) error {
	return p.change(ctx, object{"subtype": "set_model", "model": orNull(model)})
}

func (p *process) SetEffort(ctx context.Context, effort string) error {
	return p.change(ctx, flagSettings(object{"effortLevel": orNull(effort)}))
}

func (p *process) SetRules(ctx context.Context, rules []string) error {
	request, err := ruleSettings(p.workspace, rules)
	if err != nil {
		return err
	}
	return p.change(ctx, request)
}

func (p *process) change(ctx context.Context, request object) error {
	_, err := p.conn.call(ctx, request)
	return err
}

// orNull turns no choice into null, which asks claude for its default.
func orNull(choice string) *string {
	if choice == "" {
		return nil
	}
	return &choice
}
