package slack

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/chat"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
)

func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func card(v veil, t chat.Thread, s session.Session, where string) chat.Post {
	line := func(text string) string { return chat.Escape(prompt.Line(v.hide(text), 150)) }
	state, detail := strings.ToUpper(string(s.State[:1]))+strings.ReplaceAll(string(s.State[1:]), "-", " "), s.Detail
	if s.State == session.Failed {
		detail = v.cause(detail)
	}
	var step, cost, pull string
	if p := s.Progress; p != nil {
		step = fmt.Sprintf("%s, %d of %d", p.Steps[p.Current].Name, p.Current+1, len(p.Steps))
	}
	if s.CostUSD >= 0.01 {
		cost = fmt.Sprintf("$%.2f", s.CostUSD)
	}
	if s.PullURL != "" {
		label := fmt.Sprint("PR #", s.PullNumber)
		// A detail such as "PR #215 merged" is the link itself.
		if strings.HasPrefix(detail, label) {
			label, detail = detail, ""
		}
		pull = "<" + chat.Escape(s.PullURL) + "|" + line(label) + ">"
	}
	parts := []chat.Part{
		{Prose: dotted("*"+state+"*", line(step), line(detail), pull) + "\n" + line(s.Title)},
		{Prose: dotted(line(where), line(s.Branch), line(dotted(s.Choices.Agent, s.Choices.Model, s.Choices.Effort)), cost, "session `"+s.ID+"`")},
	}
	if s.State.Live() {
		parts = append(parts, chat.Part{Buttons: []chat.Button{{Label: "Stop", Click: chat.Click{Deed: chat.Stop, Session: s.ID}}}})
	}
	return chat.Post{Key: "card/" + t.Channel + "/" + t.Thread, Place: t.Place, Session: s.ID, Summary: state + ": " + v.hide(s.Title), Parts: parts}
}

// request shows what waits. It can be allowed here only if all of it can be shown here.
func (b *bridge) request(v veil, t chat.Thread, r session.Request) chat.Post {
	post := chat.Post{Key: "request/" + t.Channel + "/" + t.Thread + "/" + r.ID, Place: t.Place, Session: r.SessionID, Summary: "The agent needs an answer"}
	// What would run is shown letter for letter, with any path that is in it.
	r.Ask.Dir = v.hide(r.Ask.Dir)
	text := b.commands.Show(r)
	if len(r.Ask.Rules) > 0 {
		text += "For this session would also allow: " + strings.Trim(fmt.Sprintf("%+q", r.Ask.Rules), "[]")
	}
	whole := len(text) <= chat.PostRoom && withoutSecrets(text) == text
	if post.Parts = chat.Code(text); !whole {
		post.Parts = chat.Prose("Request " + r.ID + " is too long for Slack, or holds a secret. Read it and answer it in Switchboard's window.")
	}
	say := func(text string) { post.Parts = append(post.Parts, chat.Prose(prompt.Line(v.hide(text), 500))...) }
	button := func(label string, deed chat.Deed) chat.Button {
		return chat.Button{Label: label, Click: chat.Click{Deed: deed, Session: r.SessionID, Request: r.ID}}
	}
	offer := func(buttons ...chat.Button) { post.Parts = append(post.Parts, chat.Part{Buttons: buttons}) }
	switch {
	case r.State == session.RequestWithdrawn:
		say("No longer asked.")
	case r.State == session.RequestAnswered && !r.Decision.Allow:
		say("Denied.")
	case r.State == session.RequestAnswered && r.Ask.Kind == agent.AskQuestion:
		say("Answered: " + strings.Join(r.Decision.Answers, "; "))
	case r.State == session.RequestAnswered:
		say("Allowed.")
	case !whole:
		offer(button("Deny", chat.Deny))
	case r.Ask.Kind == agent.AskQuestion:
		given := make([]string, len(r.Ask.Questions))
		copy(given, t.Shown[r.ID])
		for i, q := range r.Ask.Questions {
			if len(given) > 1 {
				say(cmp.Or(q.Header, q.Text) + ": " + given[i])
			}
			var options []chat.Button
			for n, option := range q.Options[:min(len(q.Options), mostButtons)] {
				options = append(options, button(option.Label, chat.Choose))
				options[n].Click.Question, options[n].Click.Option = i, n
			}
			if given[i] == "" && options != nil {
				offer(options...)
			}
		}
		say("Or reply in your own words, such as to pick several.")
	case r.Ask.Kind == agent.AskPlan:
		offer(button("Approve", chat.Allow), button("Deny", chat.Deny))
	case len(r.Ask.Rules) > 0:
		offer(button("Allow", chat.Allow), button("Allow for this session", chat.AllowSession), button("Deny", chat.Deny))
	default:
		offer(button("Allow", chat.Allow), button("Deny", chat.Deny))
	}
	return post
}
