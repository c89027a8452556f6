package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
	"switchboard/backend/fault"
)

// offer is what an agent says that it can do.
type offer struct {
	sdk.AgentCapabilities
	options []sdk.SessionConfigOption
	// advice goes with the next message, to an agent that takes no system prompt.
	advice string
}

// The protocol's codes for errors.
const (
	codeSignedOut = -32000
	codeNotFound  = -32002
)

var (
	errNoRecord = errors.New("no record")
	// notFound is how agents that do not use codeNotFound say it.
	notFound = regexp.MustCompile(`(?i)(session|thread|conversation)\b.*\bnot (found|loaded)`)
)

// open makes or resumes the agent's session.
func (p *process) open() error {
	hello, err := sdk.SendRequest[sdk.InitializeResponse](p.conn, p.ctx, sdk.AgentMethodInitialize, sdk.InitializeRequest{ProtocolVersion: sdk.ProtocolVersionNumber})
	if err != nil {
		return err
	}
	if hello.ProtocolVersion != sdk.ProtocolVersionNumber {
		return fmt.Errorf("it speaks version %d of the protocol, and Switchboard version %d", hello.ProtocolVersion, sdk.ProtocolVersionNumber)
	}
	can := offer{AgentCapabilities: hello.AgentCapabilities}
	var launch agent.Launch
	var id sdk.SessionId
	var inDoubt, used bool
	p.locked(func() {
		if launch = p.launch; p.record.Program == p.name {
			id = p.record.Session
		}
		for _, stage := range p.record.Inputs {
			inDoubt, used = inDoubt || stage == sent, used || stage != sent
		}
	})
	request := object{"cwd": p.home, "mcpServers": []object{}}
	if launch.Instructions != "" && p.relay == nil {
		if can.advice = child.Advice(launch.Instructions); can.SessionCapabilities.SystemPrompt != nil {
			request["systemPrompt"] = sdk.SystemPrompt{Mode: sdk.SystemPromptModeAppend, Content: []sdk.ContentBlock{sdk.TextBlock(can.advice)}}
			can.advice = ""
		}
	}
	method, resumes := sdk.AgentMethodSessionNew, can.SessionCapabilities.Resume != nil
	switch {
	case !launch.Resume:
	case id == "" || !resumes && !can.LoadSession:
		return errNoRecord
	case can.LoadSession && (inDoubt || !resumes):
		// Loading replays the conversation, which shows whether the last input arrived.
		method, request["sessionId"] = sdk.AgentMethodSessionLoad, id
	default:
		method, request["sessionId"] = sdk.AgentMethodSessionResume, id
	}
	opened, err := sdk.SendRequest[struct {
		SessionID     sdk.SessionId             `json:"sessionId"`
		ConfigOptions []sdk.SessionConfigOption `json:"configOptions"`
		Modes         *sdk.SessionModeState     `json:"modes"`
	}](p.conn, p.ctx, method, request)
	// Codex, for one, keeps no session that has had no message.
	if refusal, ok := errors.AsType[*sdk.RequestError](err); ok && launch.Resume &&
		(!used || refusal.Code == codeNotFound || notFound.MatchString(p.explain(err))) {
		return errNoRecord
	}
	if err != nil {
		return err
	}
	id, can.options = cmp.Or(opened.SessionID, id), opened.ConfigOptions
	p.locked(func() {
		p.offer, p.record.Program, p.record.Session = can, p.name, id
		p.save()
	})
	if p.relay != nil {
		return nil
	}
	return p.configure(launch, id, opened.Modes)
}

// An agent's modes have no fixed names. These are the ones known to ask, the most careful first, and not to.
var (
	askingModes = []sdk.SessionModeId{"read-only", "default"}
	neverAsks   = regexp.MustCompile(`(?i)bypass|yolo|full.?access|danger`)
)

// configure sets up an agent that has settings of its own.
func (p *process) configure(launch agent.Launch, id sdk.SessionId, modes *sdk.SessionModeState) error {
	var current string
	if option := p.option(sdk.SessionConfigOptionCategoryMode); option != nil {
		current = string(option.CurrentValue)
	}
	if modes != nil {
		current = string(modes.CurrentModeId)
	}
	for _, mode := range askingModes {
		if modes != nil && slices.ContainsFunc(modes.AvailableModes, func(m sdk.SessionMode) bool { return m.Id == mode }) {
			if _, err := sdk.SendRequest[json.RawMessage](p.conn, p.ctx, sdk.AgentMethodSessionSetMode, sdk.SetSessionModeRequest{SessionId: id, ModeId: mode}); err != nil {
				return err
			}
		} else if p.choose(p.ctx, sdk.SessionConfigOptionCategoryMode, string(mode)) != nil {
			continue
		}
		current = string(mode)
		break
	}
	if neverAsks.MatchString(current) {
		return fault.New(fault.Invalid, "It is in the mode %s, which is Bypass permissions. Change that in its own settings.", current)
	}
	if launch.Model != "" {
		if err := p.choose(p.ctx, sdk.SessionConfigOptionCategoryModel, launch.Model); err != nil {
			return err
		}
	}
	if launch.Effort != "" && p.choose(p.ctx, sdk.SessionConfigOptionCategoryThoughtLevel, launch.Effort) != nil && !launch.Resume {
		p.locked(func() { p.notice("%s", p.noEffort()) })
	}
	return nil
}

func (p *process) option(category sdk.SessionConfigOptionCategory) *sdk.SessionConfigOptionSelect {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, option := range p.offer.options {
		if s := option.Select; s != nil && s.Category != nil && *s.Category == category {
			return s
		}
	}
	return nil
}

func (p *process) chooseWhenReady(ctx context.Context, category sdk.SessionConfigOptionCategory, value string) error {
	select {
	case <-p.ready:
		return p.choose(ctx, category, value)
	case <-p.ctx.Done():
		return child.ErrEnded
	case <-ctx.Done():
		return ctx.Err()
	}
}

// choose sets one of the agent's own options.
func (p *process) choose(ctx context.Context, category sdk.SessionConfigOptionCategory, value string) error {
	what, option := strings.Replace(string(category), "thought_level", "effort", 1), p.option(category)
	if option == nil {
		return fault.New(fault.Invalid, "%s offers no choice of %s. Use default, and pick one in its own settings.", p.name, what)
	}
	var choices []sdk.SessionConfigSelectOption
	if option.Options.Ungrouped != nil {
		choices = *option.Options.Ungrouped
	} else if option.Options.Grouped != nil {
		for _, group := range *option.Options.Grouped {
			choices = append(choices, group.Options...)
		}
	}
	var values []string
	for _, choice := range choices {
		values = append(values, string(choice.Value))
	}
	if !slices.Contains(values, value) {
		return fault.New(fault.Invalid, "%s has no %s %q. Choose one of %s.", p.name, what, value, strings.Join(values, ", "))
	}
	request := object{"configId": option.Id, "value": value}
	p.locked(func() { request["sessionId"] = p.record.Session })
	changed, err := sdk.SendRequest[sdk.SetSessionConfigOptionResponse](p.conn, ctx, sdk.AgentMethodSessionSetConfigOption, request)
	if err != nil {
		return fault.New(fault.Invalid, "%s refused the change: %s", p.name, p.explain(err))
	}
	p.locked(func() { p.offer.options = changed.ConfigOptions })
	return nil
}

// explain words an agent's error.
func (p *process) explain(err error) string {
	refusal, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return p.redact(err.Error())
	}
	var data struct{ Message, Details string }
	_ = json.Unmarshal(refusal.Data, &data)
	text := strings.TrimSpace(strings.TrimPrefix(refusal.Message, "Internal error: ") + "\n" + cmp.Or(data.Message, data.Details))
	if refusal.Code == codeSignedOut {
		text = p.name + " is signed out. Sign in to it in a terminal, and retry.\n\n" + text
	}
	return p.redact(text)
}
