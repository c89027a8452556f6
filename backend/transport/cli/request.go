package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/session"
)

// quoted is the margin of somebody else's text, so that none of its lines passes for one of ours.
const quoted = "  │ "

// answering makes a command that settles a request and prints it whole. complete has the last word on the answer.
func answering(use, short string, in *engine.Answer, complete func(*call) error) *cobra.Command {
	cmd := command(use, short, func(c *call) (session.Request, error) {
		if c.given("request") && in.Request == "" {
			return session.Request{}, usage("--request is empty. Leave it out to answer the oldest request.")
		}
		in.Session = c.args[0]
		if err := complete(c); err != nil {
			return session.Request{}, err
		}
		return do(c, api.Answer, *in)
	}, func(p *printer, r session.Request) {
		showRequest(p, r)
		showDecision(p, r, in.Scope)
	})
	cmd.Flags().StringVar(&in.Request, "request", "", "answer the request with this `ID` and refuse any other (default: the oldest)")
	return cmd
}

func allow() *cobra.Command {
	in := engine.Answer{Decision: agent.Decision{Allow: true}}
	scopes := []session.Scope{session.ScopeSession, session.ScopeTrigger}
	cmd := answering("allow ID", "Allow what a session asks for, or approve its plan", &in, func(c *call) (err error) {
		if c.given("always") {
			_, err = oneOf("--always", string(in.Scope), scopes...)
		}
		return err
	})
	wordFlag(cmd, &in.Scope, "always", "also allow calls like it from now on", scopes...)
	wordFlag(cmd, &in.Decision.Mode, "mode", "the mode in which a plan is carried out", agent.ModeDefault, agent.ModeAcceptEdits)
	return cmd
}

func deny() *cobra.Command {
	var in engine.Answer
	cmd := answering("deny ID", "Refuse what a session asks for, or send its plan back", &in, func(*call) error { return nil })
	cmd.Flags().StringVar(&in.Decision.Message, "reason", "", "`TEXT` that tells the agent why not, or what to change")
	return cmd
}

func answer() *cobra.Command {
	var in engine.Answer
	return answering("answer ID ANSWER...", "Answer a session's questions, each with an option's label or any text", &in, func(c *call) error {
		s, err := do(c, api.GetSession, c.ref())
		if err != nil {
			return err
		}
		// An answer travels as an allow, so it must never land on a permission.
		i := slices.IndexFunc(s.Requests, func(r session.Request) bool {
			return r.Ask.Kind == agent.AskQuestion && strings.HasPrefix(r.ID, in.Request)
		})
		if i < 0 {
			return fault.New(fault.Conflict, "No such question waits. `switchboard session show %s` shows what does.", s.ID)
		}
		in.Request, in.Decision = s.Requests[i].ID, agent.Decision{Allow: true, Answers: c.args[1:]}
		return nil
	})
}

// showRequest prints everything that an answer would cover, and cuts nothing.
func showRequest(p *printer, r session.Request) {
	switch ask := r.Ask; ask.Kind {
	case agent.AskStep:
		p.line("Request %s: start the step %s", r.ID, ask.Call.Target)
		p.block(quoted, ask.Call.Input)
		p.block("  ", ask.Reason)
	case agent.AskPush:
		p.line("Request %s: commit, push %s and open a pull request. `switchboard session diff %s` shows the change.", r.ID, ask.Call.Target, r.SessionID)
		words := cmp.Or(r.Decision.Proposal, ask.Proposal)
		p.fields(field{"  Note", ask.Reason}, field{"  Message", words.Message}, field{"  Title", words.Title})
		p.block(quoted, words.Body)
	case agent.AskPermission, agent.AskTests:
		p.line("Request %s: use %s in %s", r.ID, ask.Call.Tool, ask.Dir)
		p.block(quoted, ask.Call.Target)
		showCallInput(p, ask.Call)
		if why := joined(" ", ask.Call.Description, only(ask.Reason != "", "("+ask.Reason+")")); why != "" {
			p.line("  Why: %s", why)
		}
	case agent.AskQuestion:
		p.line("Request %s: %s", r.ID, count(len(ask.Questions), "question"))
		for _, q := range ask.Questions {
			p.block(quoted, joined(": ", q.Header, q.Text)+only(q.Multi, " (several may apply)"))
			for _, option := range q.Options {
				p.line("    - %s", joined(": ", option.Label, option.Description))
			}
		}
	case agent.AskPlan:
		p.line("Request %s: approve this plan", r.ID)
		p.block(quoted, ask.Plan)
	case agent.AskContinue:
		p.line("Request %s: carry on", r.ID)
		p.block(quoted, ask.Reason)
	}
}

func showCallInput(p *printer, call agent.Call) {
	for _, edit := range call.Edits {
		p.block("  - ", edit.Old)
		p.block("  + ", edit.New)
	}
	p.block(quoted, call.Input)
}

func showWaiting(p *printer, r session.Request) {
	showRequest(p, r)
	if r.Ask.Kind == agent.AskQuestion {
		p.line("Answer with `switchboard session answer %s --request %s%s`.", r.SessionID, r.ID, strings.Repeat(" ANSWER", len(r.Ask.Questions)))
		return
	}
	p.line("Answer with `switchboard session allow %s --request %s`, or with deny.", r.SessionID, r.ID)
	if len(r.Ask.Rules) > 0 {
		p.line("--always would also allow: %s", strings.Join(r.Ask.Rules, ", "))
	}
}

func showDecision(p *printer, r session.Request, scope session.Scope) {
	switch {
	case !r.Decision.Allow:
		p.line("%s", cmp.Or(only(r.Decision.Message != "", "Denied: "+r.Decision.Message), "Denied."))
	case r.Ask.Kind == agent.AskQuestion:
		p.line("Answered: %s", strings.Join(r.Decision.Answers, "; "))
	case scope != "":
		p.line("Allowed, and from now on for this %s: %s", scope, strings.Join(r.Ask.Rules, ", "))
	default:
		p.line("Allowed.")
	}
}
