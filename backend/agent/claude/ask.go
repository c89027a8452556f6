package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
	"switchboard/backend/fault"
	"switchboard/backend/rule"
)

const (
	questionTool = "AskUserQuestion"
	planTool     = "ExitPlanMode"
	verdictTool  = "StructuredOutput"
)

// openAsk is an ask that claude waits on.
type openAsk struct {
	agent.Ask
	input json.RawMessage
}

func (p *process) requested(id string, r request) {
	switch r.Subtype {
	case "hook_callback":
		var hook struct {
			Cwd    string          `json:"cwd"`
			CallID string          `json:"tool_use_id"`
			Tool   string          `json:"tool_name"`
			Input  json.RawMessage `json:"tool_input"`
		}
		_ = json.Unmarshal(r.Input, &hook)
		p.folders[hook.CallID] = hook.Cwd
		_ = p.conn.respond(id, p.beforeCall(hook.Tool, hook.Input))
	case "can_use_tool":
		ask := newAsk(p.workspace, r, p.folders[r.CallID])
		p.asks[id] = openAsk{ask, r.Input}
		p.emit(agent.Asked{RequestID: id, Ask: child.HiddenAsk(ask, p.conn.redact)})
	default:
		_ = p.conn.decline(id)
	}
}

// beforeCall refuses a read-only session's edits in the hook, which comes before any rule. A plan is written
// outside the workspace, so that goes on.
func (p *process) beforeCall(tool string, input json.RawMessage) object {
	s := shapes[tool]
	if !p.readOnly || s.kind != agent.CallEdit {
		return object{}
	}
	if path, _ := fields(input)[s.target].(string); filepath.IsAbs(path) && !p.workspace.Holds(path) {
		return object{}
	}
	return object{"hookSpecificOutput": object{
		"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": child.ReadOnly,
	}}
}

func newAsk(w workspace, r request, cwd string) agent.Ask {
	ask := agent.Ask{
		Kind: agent.AskPermission, Call: describe(w, r.CallID, r.Tool, r.Input),
		Dir: w.Dir, Reason: r.Reason, Rules: []string{}, Subagent: r.AgentID != "",
	}
	input, s := fields(r.Input), shapes[r.Tool]
	path, _ := input[s.target].(string)
	switch r.Tool {
	case questionTool:
		ask.Kind, ask.Questions, ask.Call.Input = agent.AskQuestion, parseQuestions(r.Input), ""
	case planTool:
		ask.Kind, ask.Call.Input = agent.AskPlan, ""
		ask.Plan, _ = input["plan"].(string)
		input = object{"plan": ask.Plan}
	default:
		ask.Rules = suggestRules(w, r, s, path)
		// A resumed shell is back in the workspace, which must not change a call that names its file in full.
		if cwd != "" && (!s.namesFile() || !filepath.IsAbs(path)) {
			ask.Dir = cwd
			if rel, inside := w.Relative(cwd); inside {
				ask.Dir = filepath.Join(w.Dir, rel)
			}
		}
	}
	if s.kind == agent.CallRun {
		// A model words this anew each time.
		delete(input, s.description)
	}
	ask.Fingerprint = child.Fingerprint(r.Tool, input, ask.Dir)
	return ask
}

// suggestRules is empty unless the rules would really spare the next such call its ask. claude also
// suggests rules for a command that it asks about because of a redirection, an option or a path outside.
func suggestRules(w workspace, r request, s shape, target string) []string {
	none := []string{}
	switch {
	case r.NoRule, r.Interactive, r.AskRule != nil, strings.Contains(r.Reason, "can't be checked"),
		slices.Contains([]string{"safetyCheck", "rule", "mode", "hook", "sandboxOverride"}, r.ReasonType):
		return none
	case s.kind == agent.CallEdit:
		if r.ReasonType == "" && w.Holds(target) {
			return []string{rule.EditWorkspace}
		}
		return none
	case r.BlockedPath != "" && (!w.Holds(r.BlockedPath) || strings.ContainsAny(target, "<>")):
		return none
	}
	rules := none
	for _, suggestion := range r.Suggestions {
		if suggestion.Type != "addRules" || suggestion.Behavior != "allow" {
			continue
		}
		for _, suggested := range suggestion.Rules {
			text := rule.Rule{Tool: suggested.Tool, Content: suggested.Content}.String()
			if rule.Validate(text) != nil || suggested.Content == "//**" || strings.Contains(suggested.Content, w.Real) {
				return none
			}
			if !slices.Contains(rules, text) {
				rules = append(rules, text)
			}
		}
	}
	return rules
}

func parseQuestions(input json.RawMessage) []agent.Question {
	var parsed struct {
		Questions []struct {
			Question    string         `json:"question"`
			Header      string         `json:"header"`
			Options     []agent.Option `json:"options"`
			MultiSelect bool           `json:"multiSelect"`
		} `json:"questions"`
	}
	// claude has checked the input against the tool's schema.
	_ = json.Unmarshal(input, &parsed)
	var questions []agent.Question
	for _, q := range parsed.Questions {
		questions = append(questions, agent.Question{
			Text: q.Question, Header: q.Header, Options: append([]agent.Option{}, q.Options...), Multi: q.MultiSelect,
		})
	}
	return questions
}

func (a openAsk) response(decision agent.Decision) (object, error) {
	if !decision.Allow {
		return object{"behavior": "deny", "message": child.Refusal(decision)}, nil
	}
	response := object{"behavior": "allow", "updatedInput": a.input}
	switch a.Kind {
	case agent.AskQuestion:
		if len(decision.Answers) != len(a.Questions) {
			return nil, fault.New(fault.Invalid, "Each question needs one answer: %d asked, %d answered.", len(a.Questions), len(decision.Answers))
		}
		answers := object{}
		for i, question := range a.Questions {
			answers[question.Text] = decision.Answers[i]
		}
		input := object{}
		maps.Copy(input, fields(a.input))
		input["answers"] = answers
		response["updatedInput"] = input
	case agent.AskPlan:
		mode := cmp.Or(decision.Mode, agent.ModeDefault)
		if err := child.CheckMode(mode); err != nil {
			return nil, err
		}
		response["updatedPermissions"] = []object{{"type": "setMode", "mode": mode, "destination": "session"}}
	default:
	}
	return response, nil
}
