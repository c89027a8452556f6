package claude

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
)

// transcript is what it takes to turn claude's messages into text, calls and to-dos.
type transcript struct {
	open map[string]*openBlock // by parent
	// todos holds the list of each TodoWrite until its result says that it counts. It is nil for a subagent's,
	// and for a question, a plan or a verdict, which have events of their own: none of these is reported as a call.
	todos   map[string][]agent.Todo
	model   string
	context int
	// carried is the part of claude's running total that earlier processes spent.
	carried float64
}

// openBlock is text that is being streamed. The assistant message that completes it does not say which
// block it is, but always comes before the next one starts.
type openBlock struct {
	id       string
	thinking bool
	text     strings.Builder
}

func (p *process) streamed(m message) {
	switch m.Event.Type {
	case "content_block_start":
		p.closeBlock(m.Parent)
		if kind := m.Event.Block.Type; kind == "text" || kind == "thinking" {
			p.transcript.open[m.Parent] = &openBlock{id: rand.Text(), thinking: kind == "thinking"}
		}
	case "message_stop":
		p.followCost()
	case "content_block_delta":
		piece := m.Event.Delta.Text + m.Event.Delta.Thinking
		if open := p.transcript.open[m.Parent]; open != nil && piece != "" {
			open.text.WriteString(piece)
			p.emit(agent.Text{Block: open.id, Parent: m.Parent, Text: p.conn.redact(piece), Thinking: open.thinking})
		}
	}
}

// closeBlock ends a block that a retry, an error or the end of the process has cut off.
func (p *process) closeBlock(parent string) {
	if open := p.transcript.open[parent]; open != nil {
		p.completeBlock(parent, open.text.String(), open.thinking)
	}
}

func (p *process) closeBlocks() {
	for parent := range p.transcript.open {
		p.closeBlock(parent)
	}
}

func (p *process) completeBlock(parent, text string, thinking bool) {
	id := rand.Text()
	if open := p.transcript.open[parent]; open != nil && open.thinking == thinking {
		id = open.id
		delete(p.transcript.open, parent)
	}
	if text != "" {
		p.emit(agent.Text{Block: id, Parent: parent, Text: p.conn.redact(text), Thinking: thinking, Final: true})
	}
}

func (p *process) said(m message) {
	// An API error is dressed up as something that the model said. The result repeats it.
	if m.Error != "" {
		if m.Parent == "" {
			p.turn.trouble.kind, p.turn.trouble.detail = m.Error, m.APIError
		}
		return
	}
	for _, b := range m.Message.Content {
		switch {
		case b.Type == "text", b.Type == "thinking":
			p.completeBlock(m.Parent, b.Text+b.Thinking, b.Type == "thinking")
		case b.Type != "tool_use":
		case b.Name == questionTool, b.Name == planTool, b.Name == verdictTool:
			p.transcript.todos[b.ID] = nil
		case b.Name != "TodoWrite":
			p.emit(agent.Called{Parent: m.Parent, Call: child.Hidden(describe(p.workspace, b.ID, b.Name, b.Input), p.conn.redact)})
		case m.Parent == "":
			p.transcript.todos[b.ID] = parseTodos(b.Input)
		default:
			p.transcript.todos[b.ID] = nil
		}
	}
	usage := m.Message.Usage
	if tokens := usage.Input + usage.CacheRead + usage.CacheCreation; m.Parent == "" && tokens > 0 {
		p.transcript.model = m.Message.Model
		if tokens != p.transcript.context {
			p.transcript.context = tokens
			p.emit(agent.Usage{ContextTokens: tokens})
		}
	}
}

func (p *process) returned(m message) {
	for _, b := range m.Message.Content {
		if b.Type != "tool_result" {
			continue
		}
		todos, isTodos := p.transcript.todos[b.CallID]
		delete(p.transcript.todos, b.CallID)
		delete(p.folders, b.CallID)
		if !isTodos {
			p.emit(agent.Returned{CallID: b.CallID, Output: p.conn.redact(b.Content.text()), Failed: b.IsError})
		} else if todos != nil && !b.IsError {
			p.emit(agent.Todos{Items: todos})
		}
	}
}

// dollars finds the total in claude's summary of costs. The structured request is experimental, and for a
// subscriber it also calls the network.
var dollars = regexp.MustCompile(`\$(\d+\.\d+)`)

// askCost has use called with claude's running total, under the lock.
func (p *process) askCost(use func(total float64)) {
	_ = p.conn.send(object{"subtype": "get_session_cost"}, func(summary json.RawMessage, _ error) {
		if found := dollars.FindSubmatch(summary); found != nil {
			total, _ := strconv.ParseFloat(string(found[1]), 64)
			p.mu.Lock()
			defer p.mu.Unlock()
			use(total)
		}
	})
}

// noteCarriedCost asks for the total before any work. It goes on from the last process's after a clean exit,
// and from nothing after a crash.
func (p *process) noteCarriedCost() {
	p.askCost(func(total float64) { p.transcript.carried = total })
}

// followCost reports the cost in the middle of a turn, since a process that is parked or stopped has no result.
func (p *process) followCost() {
	p.askCost(func(total float64) {
		if cost := total - p.transcript.carried; cost > 0 {
			p.emit(agent.Usage{CostUSD: cost})
		}
	})
}

func (p *process) reportCost(result message) {
	usage := agent.Usage{CostUSD: max(0, result.CostUSD-p.transcript.carried), ContextTokens: p.transcript.context}
	for model, used := range result.ModelUsage {
		// A key may have a suffix that the model's own name lacks, as in [1m].
		if strings.HasPrefix(model, p.transcript.model) {
			usage.ContextWindow = max(usage.ContextWindow, used.ContextWindow)
		}
	}
	if usage != (agent.Usage{}) {
		p.emit(usage)
	}
}

var todoStates = map[string]agent.TodoState{"in_progress": agent.TodoDoing, "completed": agent.TodoDone}

func parseTodos(input json.RawMessage) []agent.Todo {
	var parsed struct {
		Todos []struct {
			Content string `json:"content"`
			Status  string `json:"status"`
		} `json:"todos"`
	}
	// claude refuses input of another shape, and then the list is not used.
	_ = json.Unmarshal(input, &parsed)
	todos := []agent.Todo{}
	for _, todo := range parsed.Todos {
		todos = append(todos, agent.Todo{Text: todo.Content, State: cmp.Or(todoStates[todo.Status], agent.TodoPending)})
	}
	return todos
}
