package fakemodel

import (
	"crypto/rand"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"switchboard/backend/agent"
)

// Step is one thing that the model does. Steps up to and including a tool call make one response.
type Step struct {
	kind  kind
	text  string
	chunk int
	pause time.Duration

	tool  string
	input func(place) Input
	gate  *Gate

	status int
	header http.Header
	times  int

	// steps are those of a group, or the script of a subagent.
	steps []Step
}

type kind int

const (
	kindSay kind = iota
	kindThink
	kindCall
	kindWait
	kindFail
	kindEnd
	kindGroup
)

// Input is a tool's input.
type Input map[string]any

// place is what a session has told the model about where it works.
type place struct{ dir, planFile string }

func (p place) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.dir, name)
}

// Say writes text.
func Say(text string) Step { return SaySlowly(text, len(text), 0) }

// SaySlowly writes text in pieces of chunk characters, with a pause between them.
func SaySlowly(text string, chunk int, pause time.Duration) Step {
	return Step{kind: kindSay, text: text, chunk: max(chunk, 1), pause: pause}
}

// Think writes a thinking block.
func Think(text string) Step { return Step{kind: kindThink, text: text} }

// EndTurn ends the turn. The script goes on at the next message that starts no other script, or when a
// background task wakes the agent.
func EndTurn() Step { return Step{kind: kindEnd} }

// Tool calls any tool.
func Tool(name string, input Input) Step { return call(name, func(place) Input { return input }) }

func call(name string, input func(place) Input) Step {
	return Step{kind: kindCall, tool: name, input: input}
}

// Bash runs a command.
func Bash(command string) Step { return Tool("Bash", Input{"command": command}) }

// Background runs a command as a background task.
func Background(command string) Step {
	return Tool("Bash", Input{"command": command, "run_in_background": true})
}

// Grep searches the working folder. It runs grep, since claude offers no search tool.
func Grep(pattern string) Step {
	return Bash("grep -rn '" + strings.ReplaceAll(pattern, "'", `'\''`) + "' .")
}

// Read reads a file. Here and below, a path is absolute or relative to the session's working folder.
func Read(path string) Step {
	return call("Read", func(p place) Input { return Input{"file_path": p.path(path)} })
}

// Write writes a whole file.
func Write(path, content string) Step {
	return call("Write", func(p place) Input { return Input{"file_path": p.path(path), "content": content} })
}

// Edit replaces text in a file.
func Edit(path, old, replacement string) Step {
	return call("Edit", func(p place) Input {
		return Input{"file_path": p.path(path), "old_string": old, "new_string": replacement}
	})
}

// Question asks one question. claude wants two to four options.
func Question(text string, options ...string) Step {
	question := agent.Question{Text: text, Header: "Question"}
	for _, label := range options {
		question.Options = append(question.Options, agent.Option{Label: label})
	}
	return Questions(question)
}

// Questions asks up to four questions at once.
func Questions(questions ...agent.Question) Step {
	var list []Input
	for _, q := range questions {
		list = append(list, Input{"question": q.Text, "header": q.Header, "options": q.Options, "multiSelect": q.Multi})
	}
	return Tool("AskUserQuestion", Input{"questions": list})
}

// Plan writes a plan and asks for its approval. The session must be in plan mode.
func Plan(markdown string) Step {
	return Step{kind: kindGroup, steps: []Step{
		call("Write", func(p place) Input { return Input{"file_path": p.planFile, "content": markdown} }),
		Tool("ExitPlanMode", Input{}),
	}}
}

// Todos sets the to-do list.
func Todos(items ...agent.Todo) Step {
	status := map[agent.TodoState]string{agent.TodoPending: "pending", agent.TodoDoing: "in_progress", agent.TodoDone: "completed"}
	list := []Input{}
	for _, item := range items {
		list = append(list, Input{"content": item.Text, "activeForm": item.Text, "status": status[item.State]})
	}
	return Tool("TodoWrite", Input{"todos": list})
}

// Subagent hands a task to a subagent that follows steps, and waits for it.
func Subagent(task string, steps ...Step) Step { return subagent(task, false, steps) }

// BackgroundSubagent is Subagent without the waiting.
func BackgroundSubagent(task string, steps ...Step) Step { return subagent(task, true, steps) }

func subagent(task string, background bool, steps []Step) Step {
	prompt := task + " (" + rand.Text()[:8] + ")"
	step := Tool("Agent", Input{"description": task, "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": background})
	step.text, step.steps = prompt, steps
	return step
}

// Fail answers with an error in place of the response that it is part of. header holds names and values
// in turn. claude retries most errors unless the header x-should-retry is false.
func Fail(status int, message string, header ...string) Step {
	step := Step{kind: kindFail, status: status, text: message, header: http.Header{}}
	for i := 0; i+1 < len(header); i += 2 {
		step.header.Set(header[i], header[i+1])
	}
	return step
}

// UsageLimit fails as a spent subscription does. claude reads the time only with SubscriptionEnv.
func UsageLimit(resetsAt time.Time) Step {
	return Fail(http.StatusTooManyRequests, "This request would exceed your account's rate limit.",
		"retry-after", "3600",
		"anthropic-ratelimit-unified-status", "rejected",
		"anthropic-ratelimit-unified-representative-claim", "five_hour",
		"anthropic-ratelimit-unified-reset", strconv.FormatInt(resetsAt.Unix(), 10))
}

// Hang sends nothing more until the client goes away.
func Hang() Step { return NewGate().Step() }

// Times makes a step that fails or waits do so only for the first n requests of each session that reach it.
func (s Step) Times(n int) Step {
	s.times = n
	return s
}

// Gate holds sessions at a step until the test releases it.
type Gate struct {
	reached, released chan struct{}
	reach, release    sync.Once
}

// NewGate makes a closed gate.
func NewGate() *Gate { return &Gate{reached: make(chan struct{}), released: make(chan struct{})} }

// Step waits at the gate.
func (g *Gate) Step() Step { return Step{kind: kindWait, gate: g} }

// Reached is closed once a session has come to the gate.
func (g *Gate) Reached() <-chan struct{} { return g.reached }

// Release opens the gate for good.
func (g *Gate) Release() { g.release.Do(func() { close(g.released) }) }

// Verdict ends a review. The session must have been asked for one.
func Verdict(pass bool, findings string) Step {
	return Tool("StructuredOutput", Input{"pass": pass, "findings": findings})
}
