package acp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/google/uuid"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
	"switchboard/backend/fault"
	"switchboard/backend/proc"
)

// process is one session's agent.
type process struct {
	// name is the program's, and home the folder that it takes for the session's.
	name, home string
	workspace  child.Workspace
	redact     func(string) string
	// relay is nil unless the agent is our opencode.
	relay *relay

	cmd    *proc.Cmd
	conn   *sdk.Connection
	ctx    context.Context // ends at Stop, or after the exit
	cancel context.CancelFunc
	// ready is closed once the session is open, and wake signalled when there is an input.
	ready, wake chan struct{}
	outbox      *child.Queue[agent.Event]
	events      chan agent.Event

	// mu guards the rest, and keeps events in the order of the changes that they report.
	mu sync.Mutex
	// launch has the mode, model and rules now in force.
	launch   agent.Launch
	record   *record
	stopped  bool
	fatal    *agent.Failure
	lastSign time.Time
	offer    offer
	inputs   []agent.Input
	// latest is the last input that this process has sent.
	latest string
	turn   turn
	asks   map[string]*openAsk
	transcript
}

func newProcess(launch agent.Launch, w child.Workspace, r *record, redact func(string) string) *process {
	p := &process{
		launch: launch, workspace: w, record: r, redact: redact,
		ready: make(chan struct{}), wake: make(chan struct{}, 1), outbox: child.NewQueue[agent.Event](), events: make(chan agent.Event),
		asks: map[string]*openAsk{}, transcript: transcript{calls: map[sdk.ToolCallId]*call{}, carried: r.Cost},
	}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

func (p *process) start(path string, args, env []string) error {
	var stderr child.Tail
	rest, forward := io.Pipe()
	stdout := &child.Lines{Take: func(line []byte) {
		if !p.takeUpdate(line) {
			_, _ = forward.Write(line)
		}
	}}
	p.cmd = proc.Command(p.ctx, path, args...)
	p.cmd.Dir, p.cmd.Env, p.cmd.Contained = p.home, slices.Concat(env, []string{"PWD=" + p.home}), true
	p.cmd.Stdout, p.cmd.Stderr = stdout, &stderr
	stdin, err := p.cmd.StdinPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		p.cancel()
		return fault.New(fault.NeedsUser, "%s could not be started (%v). Check that %s runs in a terminal.", p.name, err, path)
	}
	p.conn = sdk.NewConnection(p.handle, stdin, rest)
	p.conn.SetLogger(slog.New(slog.DiscardHandler))
	var working sync.WaitGroup
	working.Go(p.converse)
	working.Go(func() {
		// The library hangs up on a line that is too long for it.
		<-p.conn.Done()
		_ = rest.Close()
		p.cancel()
	})
	go func() {
		err := p.cmd.Wait()
		stdout.Flush()
		_ = forward.Close()
		working.Wait()
		p.exited(child.Crash(p.name, err, stderr.Quote(p.redact)))
	}()
	go func() {
		defer close(p.events)
		p.outbox.Drain(func(event agent.Event) { p.events <- event })
	}()
	return nil
}

// takeUpdate handles a session's update in place of the library, which hangs up when a burst of them fills its
// queue. It also drops what is not JSON.
func (p *process) takeUpdate(line []byte) bool {
	var message struct {
		Method string          `json:"method"`
		Params json.RawMessage `json:"params"`
	}
	if json.Unmarshal(line, &message) != nil {
		return true
	}
	if message.Method != sdk.ClientMethodSessionUpdate {
		return false
	}
	var notification sdk.SessionNotification
	if json.Unmarshal(message.Params, &notification) == nil {
		p.updated(notification)
	}
	return true
}

// handle offers an agent no files and no terminal, so that there is one way for it to act: by asking.
func (p *process) handle(ctx context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method != sdk.ClientMethodSessionRequestPermission {
		if p.relay != nil && method == sdk.ClientMethodFsWriteTextFile {
			// opencode shows an editor each allowed edit, which it then makes itself, and prints a stack if refused.
			return object{}, nil
		}
		return nil, sdk.NewMethodNotFound(method)
	}
	var request sdk.RequestPermissionRequest
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, sdk.NewInvalidParams(err.Error())
	}
	return p.permit(ctx, request), nil
}

func (p *process) exited(crash *agent.Failure) {
	if p.relay != nil {
		p.relay.close()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeBlock()
	switch {
	case p.stopped:
		crash = nil
	case p.fatal != nil:
		crash = p.fatal
	}
	p.emit(agent.Exited{Failure: crash})
	p.outbox.Close()
}

// abandon ends a process that cannot go on. The caller holds the lock.
func (p *process) abandon(cause agent.Cause, format string, args ...any) {
	if p.ctx.Err() == nil {
		p.fatal = &agent.Failure{Cause: cause, Message: p.redact(fmt.Sprintf(format, args...))}
		p.cancel()
	}
}

func (p *process) save() {
	if err := p.record.save(); err != nil {
		p.abandon(agent.CauseOther, "The conversation's record could not be saved (%v). Make room on the disk, and retry.", err)
	}
}

func (p *process) emit(event agent.Event) {
	p.lastSign = time.Now()
	p.outbox.Push(event)
}

func (p *process) notice(format string, args ...any) {
	p.emit(agent.Notice{Text: p.redact(fmt.Sprintf(format, args...))})
}

func (p *process) alive() {
	if time.Since(p.lastSign) >= time.Second {
		p.emit(agent.Alive{})
	}
}

// locked is for those who do not hold the lock.
func (p *process) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

// change is locked for a process that must still be running.
func (p *process) change(do func() error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return child.ErrEnded
	}
	return do()
}

func (p *process) Identity() proc.Identity { return p.cmd.Identity() }

func (p *process) Events() <-chan agent.Event { return p.events }

func (p *process) Stop() {
	p.locked(func() {
		p.stopped = true
		p.cancel()
	})
}

func (p *process) Send(input agent.Input) error {
	if err := uuid.Validate(input.ID); err != nil {
		return fmt.Errorf("the message's id: %w", err)
	}
	if strings.TrimSpace(input.Text) == "" && len(input.Images) == 0 {
		return child.ErrEmpty
	}
	return p.change(func() error {
		if input.ID != p.turn.unaccepted && !slices.ContainsFunc(p.inputs, func(queued agent.Input) bool { return queued.ID == input.ID }) {
			p.inputs = append(p.inputs, input)
		}
		select {
		case p.wake <- struct{}{}:
		default:
		}
		return nil
	})
}

func (p *process) SetMode(_ context.Context, mode agent.Mode) error {
	if err := child.CheckMode(mode); err != nil {
		return err
	}
	return p.change(func() error { p.setMode(mode); return nil })
}

func (p *process) setMode(mode agent.Mode) {
	if p.launch.Mode != mode {
		p.launch.Mode = mode
		p.emit(agent.ModeChanged{Mode: mode})
	}
}

func (p *process) SetRules(_ context.Context, rules []string) error {
	if err := checkRules(rules); err != nil {
		return err
	}
	return p.change(func() error { p.launch.Rules = rules; return nil })
}

func (p *process) SetModel(ctx context.Context, model string) error {
	if p.relay != nil {
		return p.change(func() error { p.launch.Model = model; return nil })
	}
	return p.chooseWhenReady(ctx, sdk.SessionConfigOptionCategoryModel, model)
}

func (p *process) SetEffort(ctx context.Context, effort string) error {
	if p.relay != nil {
		return p.change(func() error { p.notice("%s", p.noEffort()); return nil })
	}
	return p.chooseWhenReady(ctx, sdk.SessionConfigOptionCategoryThoughtLevel, effort)
}
