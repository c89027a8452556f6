package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

func sessionLog() *cobra.Command {
	var r logReader
	var view logView
	cmd := sequence("log ID", "Print a session's conversation", func(c *call, each func(session.Message) error) error {
		r.call, r.id, r.each, r.whole = c, c.args[0], each, view.full || c.json
		return r.read()
	}, view.show)
	cmd.Flags().BoolVarP(&r.follow, "follow", "f", false, "go on printing until the session ends")
	cmd.Flags().BoolVar(&view.full, "full", false, "also print thinking, the event's text, and all that tools were given and gave back")
	return cmd
}

// logReader hands over a conversation in order, and holds one page of it at a time.
type logReader struct {
	*call
	id            string
	follow, whole bool
	each          func(session.Message) error

	// after is the last message that was handed over.
	after int64
	// open has the calls that were handed over without a result. Each is handed over again once it has one.
	open []int64
	// shown has the waiting requests that were printed.
	shown []string
}

var errEnded = errors.New("the session has ended")

func (r *logReader) read() error {
	err := r.catchUp()
	if err == nil {
		err = r.Watch(r.ctx, func(batch feed.Batch) error {
			if batch.Reset || slices.ContainsFunc(batch.Changes, func(change feed.Change) bool { return change.ID == r.id || change.ID == "" }) {
				return r.catchUp()
			}
			return nil
		})
	}
	if errors.Is(err, errEnded) {
		return nil
	}
	return err
}

// catchUp returns errEnded when there is nothing more to wait for.
func (r *logReader) catchUp() error {
	// The state comes first: a session that has ended by now has written all its messages.
	s, err := do(r.call, api.GetSession, engine.Ref{ID: r.id})
	if err != nil {
		return err
	}
	r.id = s.ID
	last := !r.follow || !s.State.Live()
	if err := r.lateResults(); err != nil {
		return err
	}
	if err := r.newMessages(last); err != nil {
		return err
	}
	r.showRequests(s.Requests)
	if last {
		return errEnded
	}
	return nil
}

func (r *logReader) page(window store.Window) (store.Transcript, error) {
	return do(r.call, api.ReadMessages, engine.ReadMessages{ID: r.id, Window: window})
}

func (r *logReader) lateResults() error {
	open := r.open
	r.open = nil
	for _, seq := range open {
		page, err := r.page(store.Window{Before: seq + 1, Limit: 1})
		if err != nil {
			return err
		}
		if len(page.Messages) == 0 || page.Messages[0].Extra.Result == nil {
			r.open = append(r.open, seq)
		} else if err := r.hand(page.Messages[0]); err != nil {
			return err
		}
	}
	return nil
}

// newMessages stops at text that still grows, unless this is the last look.
func (r *logReader) newMessages(last bool) error {
	for more := true; more; {
		page, err := r.page(store.Window{After: cmp.Or(r.after, store.FromStart)})
		if err != nil {
			return err
		}
		for _, m := range page.Messages {
			if m.Streaming && !last {
				return nil
			}
			if err := r.hand(m); err != nil {
				return err
			}
			r.after = m.Seq
		}
		more = page.More
	}
	return nil
}

func (r *logReader) hand(m session.Message) (err error) {
	if m.Clipped && (r.whole || m.Kind != session.MessageCall) {
		if m, err = do(r.call, api.ReadMessage, engine.ReadMessage{ID: r.id, Seq: m.Seq}); err != nil {
			return err
		}
	}
	if m.Kind == session.MessageCall && m.Extra.Result == nil {
		r.open = append(r.open, m.Seq)
	}
	return r.each(m)
}

func (r *logReader) showRequests(requests []session.Request) {
	shown := r.shown
	r.shown = nil
	for _, request := range requests {
		if r.shown = append(r.shown, request.ID); !r.json && !slices.Contains(shown, request.ID) {
			r.out.gap()
			showWaiting(r.out, request)
		}
	}
}

// logView prints messages for people.
type logView struct {
	full bool
	// last is the message before, under which its own result needs no heading.
	last int64
}

const foldedLines = 4

var speakers = map[session.MessageKind]string{
	session.MessageUser: "You", session.MessageAnswer: "You", session.MessageText: "Agent", session.MessageThinking: "Thinking",
	session.MessagePlan: "Plan", session.MessageNotice: "Switchboard", session.MessageError: "Error",
	session.MessageStep: "Step", session.MessageReceipt: "Switchboard",
}

func (v *logView) show(p *printer, m session.Message) {
	if m.Kind == session.MessageThinking && !v.full {
		return
	}
	if m.Seq != v.last {
		if v.last != 0 {
			p.gap()
		}
		v.last = m.Seq
		v.body(p, m)
	}
	if result := m.Extra.Result; result != nil {
		p.block(quoted, v.folded(result.Output))
		if result.Failed {
			p.line("  %s", cmp.Or(string(result.Cut), "failed"))
		}
	}
}

func (v *logView) body(p *printer, m session.Message) {
	heading := speakers[m.Kind]
	if m.Extra.Call != nil {
		heading = m.Extra.Call.Tool
	}
	p.line("%s%s:", heading, only(m.Parent != "", " (subagent)"))
	p.block("  ", m.Text)
	if call := m.Extra.Call; call != nil {
		p.block("  ", v.folded(call.Target))
		if v.full {
			showCallInput(p, *call)
		}
	}
	if m.Extra.Receipt != nil {
		v.receipt(p, *m.Extra.Receipt)
	}
	if images := len(m.Extra.Images); images > 0 {
		p.line("  [with %s]", count(images, "image"))
	}
	if context := m.Extra.Context; context != nil {
		p.line("  [with %s]", context.Summary)
		p.block(quoted, only(v.full, context.Text))
	}
}

func (v *logView) folded(text string) string {
	lines := strings.SplitAfterN(strings.TrimRight(text, "\n"), "\n", foldedLines+1)
	if v.full || len(lines) <= foldedLines {
		return text
	}
	return strings.Join(lines[:foldedLines], "") + "… (--full has the rest)"
}
