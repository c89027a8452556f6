package fakemodel

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
)

// Every response reports this usage, from which claude works out a cost.
const (
	InputTokens  = 1000
	OutputTokens = 50
)

type object = map[string]any

// stream is one response as server-sent events.
type stream struct {
	w       http.ResponseWriter
	model   string
	started bool
	index   int
}

func newMessage(model string) object {
	return object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": model, "content": []object{}, "stop_reason": nil,
		"usage": object{"input_tokens": InputTokens, "output_tokens": 1},
	}
}

func (s *stream) play(ctx context.Context, steps []Step, callID string, at place) {
	reason := "end_turn"
	for _, step := range steps {
		switch step.kind {
		case kindWait:
			step.gate.wait(ctx)
		case kindSay:
			s.say(ctx, step)
		case kindThink:
			s.open(object{"type": "thinking", "thinking": "", "signature": ""})
			s.delta(object{"type": "thinking_delta", "thinking": step.text})
			s.delta(object{"type": "signature_delta", "signature": rand.Text()})
			s.close()
		default:
			reason = "tool_use"
			s.open(object{"type": "tool_use", "id": callID, "name": step.tool, "input": object{}})
			s.delta(object{"type": "input_json_delta", "partial_json": string(encode(step.input(at)))})
			s.close()
		}
		if ctx.Err() != nil {
			return
		}
	}
	s.send("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": OutputTokens}})
	s.send("message_stop", object{})
}

func (s *stream) say(ctx context.Context, step Step) {
	s.open(object{"type": "text", "text": ""})
	if step.pieces(ctx, func(piece string) { s.delta(object{"type": "text_delta", "text": piece}) }) {
		s.close()
	}
}

func (s *stream) open(block object) {
	if !s.started {
		s.started = true
		s.w.Header().Set("Content-Type", "text/event-stream")
		s.send("message_start", object{"message": newMessage(s.model)})
	}
	s.send("content_block_start", object{"index": s.index, "content_block": block})
}

func (s *stream) delta(delta object) {
	s.send("content_block_delta", object{"index": s.index, "delta": delta})
}

func (s *stream) close() {
	s.send("content_block_stop", object{"index": s.index})
	s.index++
}

func (s *stream) send(event string, data object) {
	data["type"] = event
	_, _ = fmt.Fprintf(s.w, "event: %s\ndata: %s\n\n", event, encode(data))
	_ = http.NewResponseController(s.w).Flush()
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func reply(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(value))
}

var errorTypes = map[int]string{
	400: "invalid_request_error", 401: "authentication_error", 403: "permission_error", 404: "not_found_error",
	413: "request_too_large", 429: "rate_limit_error", 529: "overloaded_error",
}

func refuse(w http.ResponseWriter, status int, text string) {
	reply(w, status, object{"type": "error", "error": object{"type": cmp.Or(errorTypes[status], "api_error"), "message": text}})
}
