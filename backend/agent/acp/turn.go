package acp

import (
	"cmp"
	"encoding/base64"
	"errors"
	"regexp"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
)

// turn runs from the first prompt until none is left. The protocol takes one at a time.
type turn struct {
	working bool
	// unaccepted is the input that has been sent, until there is a sign that the agent holds it.
	unaccepted string
	answer     string
	verdict    *agent.Verdict
	// trouble is why the provider's latest response failed, and retries how many in a row have.
	trouble *agent.Failure
	retries int
	// refused is set once a call has been denied, and reasons has what the agent is yet to hear of why.
	refused bool
	reasons []string
}

// The protocol has no plans to approve and no verdicts, so both are asked for in words.
const (
	planNote = "You are in plan mode. Investigate, change nothing, and end with your whole plan as your last message. " +
		"The user will approve it or ask for changes."
	verdictNote = "End your last message with your findings, and then one last line: VERDICT: PASS if nothing must change, or else VERDICT: FAIL."
)

var (
	verdictLine = regexp.MustCompile("(?:^|\n)[*_`# ]*VERDICT:[*_ ]*(PASS|FAIL)[*_`.]*\\s*$")
	mention     = regexp.MustCompile(`(^|\s)@`)
)

func (p *process) converse() {
	if err := p.open(); err != nil {
		p.settle(err)
		p.locked(func() {
			if errors.Is(err, errNoRecord) {
				p.abandon(agent.CauseNoRecord, "%s has no record of this conversation.", p.name)
			}
			p.abandon(agent.CauseOther, "%s could not open the session. %s", p.name, p.explain(err))
		})
		return
	}
	close(p.ready)
	for p.ctx.Err() == nil {
		if prompt := p.nextPrompt(); prompt != nil {
			p.work(prompt)
			continue
		}
		select {
		case <-p.wake:
		case <-p.ctx.Done():
		}
	}
}

// settle waits for the exit if a request failed for want of a process, since the exit says more.
func (p *process) settle(err error) {
	if err != nil && !p.Identity().Alive() {
		<-p.ctx.Done()
	}
}

// nextPrompt takes the next input that the agent does not hold, or else ends the turn.
func (p *process) nextPrompt() []sdk.ContentBlock {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.inputs) > 0 {
		input := p.inputs[0]
		p.inputs = p.inputs[1:]
		text, stage := p.inert(input.Text), p.record.Inputs[input.ID]
		if stage == begun || stage == held && input.ID == p.latest {
			p.emit(agent.Accepted{InputID: input.ID})
			continue
		}
		if !p.turn.working {
			p.turn = turn{working: true}
			p.emit(agent.TurnStarted{})
		}
		p.latest, p.turn.unaccepted = input.ID, input.ID
		if stage == held || stage == sent && text != "" && strings.HasPrefix(strings.TrimSpace(p.replayed), strings.TrimSpace(text)) {
			p.reach(held)
			return p.prompt(child.GoOn, nil)
		}
		p.record.Inputs[input.ID] = sent
		p.save()
		return p.prompt(text, input.Images)
	}
	p.finish(nil)
	return nil
}

// inert keeps text from being read as a command, or by an agent that might do so, as a file to attach.
func (p *process) inert(text string) string {
	if p.relay == nil {
		text = mention.ReplaceAllString(text, `$1\@`)
	}
	// JavaScript also trims a byte order mark.
	if strings.HasPrefix(strings.TrimSpace(strings.ReplaceAll(text, "\ufeff", "")), "/") {
		return "The user writes:\n" + text
	}
	return text
}

func (p *process) prompt(text string, images []agent.Image) []sdk.ContentBlock {
	parts := []string{text, p.offer.advice}
	if p.offer.advice = ""; p.launch.Mode == agent.ModePlan {
		parts = append(parts, planNote)
	}
	if p.launch.Verdict {
		parts = append(parts, verdictNote)
	}
	if len(images) > 0 && !p.offer.PromptCapabilities.Image {
		p.notice("%s takes no images, so the message went without them.", p.name)
		parts, images = append(parts, "An image was attached, and was not sent."), nil
	}
	for _, part := range parts[1:] {
		if part != "" {
			text += "\n\n" + part
		}
	}
	var blocks []sdk.ContentBlock
	if strings.TrimSpace(text) != "" {
		blocks = append(blocks, sdk.TextBlock(text))
	}
	for _, image := range images {
		blocks = append(blocks, sdk.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MediaType))
	}
	return blocks
}

// reach records how far the latest input has got.
func (p *process) reach(now stage) {
	if was := p.record.Inputs[p.latest]; was != now && was != begun {
		p.record.Inputs[p.latest] = now
		p.save()
	}
	if p.turn.unaccepted != "" {
		p.turn.unaccepted = ""
		p.emit(agent.Accepted{InputID: p.latest})
	}
}

// work sends a prompt, and those that follow from it.
func (p *process) work(prompt []sdk.ContentBlock) {
	for prompt != nil && p.ctx.Err() == nil {
		request := sdk.PromptRequest{Prompt: prompt}
		p.locked(func() { request.SessionId, p.turn.answer = p.record.Session, "" })
		response, err := sdk.SendRequest[sdk.PromptResponse](p.conn, p.ctx, sdk.AgentMethodSessionPrompt, request)
		p.settle(err)
		var plan *openAsk
		p.locked(func() { prompt, plan = p.prompted(response.StopReason, err) })
		if plan == nil {
			continue
		}
		select {
		case decision := <-plan.answered:
			text := "The user wants your plan revised. " + decision.Message
			if decision.Allow {
				text = "The user approved your plan, and plan mode is over. Carry it out."
			}
			p.locked(func() { prompt = p.prompt(text, nil) })
		case <-p.ctx.Done():
		}
	}
}

var stops = map[sdk.StopReason]string{
	sdk.StopReasonMaxTokens:       "The model ran out of tokens before it had finished.",
	sdk.StopReasonMaxTurnRequests: "The agent reached its limit of requests for one turn.",
	sdk.StopReasonRefusal:         "The model refused to go on.",
}

// prompted returns what follows a prompt that has ended: another, a plan that waits, or nothing.
func (p *process) prompted(reason sdk.StopReason, err error) ([]sdk.ContentBlock, *openAsk) {
	if p.ctx.Err() != nil {
		return nil, nil
	}
	p.closeBlock()
	for id := range p.asks {
		p.withdraw(id)
	}
	t := &p.turn
	if err != nil {
		p.finish(cmp.Or(t.trouble, &agent.Failure{Cause: agent.CauseOther, Message: p.explain(err)}))
		return nil, nil
	}
	p.reach(begun)
	reasons, refused := t.reasons, t.refused
	t.reasons, t.refused = nil, false
	if at := verdictLine.FindStringSubmatchIndex(t.answer); at != nil && p.launch.Verdict {
		t.verdict = &agent.Verdict{Pass: t.answer[at[2]:at[3]] == "PASS", Findings: strings.TrimSpace(t.answer[:at[0]])}
	}
	switch {
	// Some agents end the turn at a denial.
	case len(reasons) > 0, refused && reason == sdk.StopReasonCancelled:
		return p.prompt(p.inert("A call of yours was denied. Go on without it. "+strings.Join(reasons, "\n")), nil), nil
	case reason != sdk.StopReasonEndTurn:
		p.finish(&agent.Failure{Cause: agent.CauseOther, Message: cmp.Or(stops[reason], p.name+" stopped before it had finished.") + " Retry to let it carry on."})
	case p.launch.Mode == agent.ModePlan && t.answer != "" && len(p.inputs) == 0:
		return nil, p.put(agent.Ask{
			Kind: agent.AskPlan, Plan: t.answer, Call: agent.Call{Tool: "Plan", Kind: agent.CallOther},
			Dir: p.workspace.Dir, Rules: []string{}, Fingerprint: child.Fingerprint("Plan", t.answer, p.workspace.Dir),
		})
	}
	return nil, nil
}

func (p *process) finish(failure *agent.Failure) {
	if p.turn.working && p.ctx.Err() == nil {
		p.emit(agent.TurnEnded{Failure: failure, Answer: p.turn.answer, Verdict: p.turn.verdict})
		p.turn = turn{}
	}
}
