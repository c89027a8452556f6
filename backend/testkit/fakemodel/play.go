package fakemodel

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Entry is a text in a conversation that is held in another API, or the result of a call if it has a CallID.
type Entry struct {
	Role, Text, CallID string
	// Interrupted is true for a call that never ran, which the script then makes again.
	Interrupted bool
}

// Output is a response in another API.
type Output interface {
	Fail(status int, header http.Header, message string)
	Say(piece string)
	Think(text string)
	// Call has the name and input of Claude Code's tool.
	Call(id, tool string, input Input)
}

// Play answers a request that came by another API from the same scripts, and lists it among Requests.
// dir is the working folder that the request names.
func (m *Model) Play(ctx context.Context, request Request, history []Entry, dir string, out Output) error {
	var b body
	for _, entry := range history {
		part := block{Type: "text", Text: entry.Text}
		if entry.Interrupted {
			part.Text = "[Tool call interrupted]"
		}
		if entry.CallID != "" {
			part = block{Type: "tool_result", ToolUseID: entry.CallID, Content: content{part}}
		}
		b.Messages = append(b.Messages, message{Role: entry.Role, Content: content{part}})
	}
	said := b.record("", nil)
	request.Time, request.Text, request.Texts, request.Results = said.Time, said.Text, said.Texts, said.Results
	steps, callID := m.admit(b, request)
	if steps == nil {
		return fmt.Errorf("no script matches %q", request.Texts)
	}
	for _, step := range steps {
		if ctx.Err() != nil {
			break
		}
		switch step.kind {
		case kindFail:
			out.Fail(step.status, step.header, step.text)
		case kindWait:
			step.gate.wait(ctx)
		case kindSay:
			step.pieces(ctx, out.Say)
		case kindThink:
			out.Think(step.text)
		default:
			out.Call(callID, step.tool, step.input(place{dir: dir}))
		}
	}
	return nil
}

func (g *Gate) wait(ctx context.Context) {
	g.reach.Do(func() { close(g.reached) })
	select {
	case <-g.released:
	case <-ctx.Done():
	}
}

// pieces reports whether it said the whole text.
func (s Step) pieces(ctx context.Context, say func(string)) bool {
	for piece := range slices.Chunk([]rune(s.text), s.chunk) {
		say(string(piece))
		select {
		case <-time.After(s.pause):
		case <-ctx.Done():
			return false
		}
	}
	return true
}
