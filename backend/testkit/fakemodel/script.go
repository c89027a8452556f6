package fakemodel

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
)

// done is what the model says when a turn has nothing else to end on.
var done = Say("Done.")

type script struct {
	id    int
	match string
	steps []Step
}

// On adds a script. A conversation follows the script of its latest user message that contains a match;
// the longest match wins, and then the newest script. Any other message lets the present script go on.
// A script that has run out says "Done.".
func (m *Model) On(match string, steps ...Step) {
	flat := m.flatten(nil, steps)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts = append(m.scripts, &script{id: len(m.scripts), match: match, steps: flat})
}

func (m *Model) flatten(flat, steps []Step) []Step {
	for _, step := range steps {
		switch {
		case step.kind == kindGroup:
			flat = m.flatten(flat, step.steps)
			continue
		case step.kind == kindCall && step.text != "":
			m.On(step.text, step.steps...)
		case step.kind == kindEnd && (len(flat) == 0 || flat[len(flat)-1].kind != kindSay):
			flat = append(flat, done)
		}
		flat = append(flat, step)
	}
	return flat
}

func (m *Model) pick(text string) *script {
	var best *script
	for _, s := range m.scripts {
		if strings.Contains(text, s.match) && (best == nil || len(s.match) >= len(best.match)) {
			best = s
		}
	}
	return best
}

// progress finds the script and its next step from the conversation alone, so a resumed session carries
// on from whatever its transcript holds.
func (m *Model) progress(messages []message) (current *script, next int) {
	for _, msg := range messages {
		for _, b := range msg.Content {
			if text, ok := userText(msg.Role, b); ok {
				// A script that matches everything would otherwise start again at each "carry on".
				if s := m.pick(text); s != nil && (current == nil || s.match != "" || next >= len(current.steps)) {
					current, next = s, 0
				}
			}
			if current != nil {
				next = current.advance(next, msg.Role, b)
			}
		}
	}
	return current, next
}

func (s *script) advance(next int, role string, b block) int {
	switch {
	case b.Type == "tool_result":
		var id, step int
		if _, err := fmt.Sscanf(b.ToolUseID, "toolu_%dx%dx", &id, &step); err != nil || id != s.id {
			return next
		}
		// The second is what claude records when its host dies and it sees its input end before the signal.
		if result := b.Content.text(); strings.HasPrefix(result, "[Tool call interrupted") || strings.Contains(result, "Tool permission stream closed") {
			return step
		}
		return step + 1
	case b.Type == "text" && role == "assistant":
		i := slices.IndexFunc(s.steps[next:], func(step Step) bool { return step.kind == kindSay || step.kind == kindCall })
		if i >= 0 && s.steps[next+i].kind == kindSay && strings.TrimSpace(s.steps[next+i].text) == strings.TrimSpace(b.Text) {
			return next + i + 1
		}
	}
	return next
}

// visit is a step of one session.
type visit struct {
	session      string
	script, step int
}

// response returns the steps of the next response, and the id for its tool call if it has one.
func (m *Model) response(session string, s *script, next int) (steps []Step, callID string) {
	said := false
	for i := next; i < len(s.steps); i++ {
		step := s.steps[i]
		if step.kind == kindEnd {
			if said {
				break
			}
			continue
		}
		if step.times > 0 {
			key := visit{session, s.id, i}
			if m.visits[key]++; m.visits[key] > step.times {
				continue
			}
		}
		if step.kind == kindFail {
			return []Step{step}, ""
		}
		steps = append(steps, step)
		said = said || step.kind == kindSay
		if step.kind == kindCall {
			return steps, fmt.Sprintf("toolu_%dx%dx%s", s.id, i, rand.Text())
		}
	}
	if !said {
		steps = append(steps, done)
	}
	return steps, ""
}
