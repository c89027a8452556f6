package cli

import (
	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/session"
)

func queueCommands() *cobra.Command {
	var before string
	move := command("move ID", "Put a queued session last, or in front of another", func(c *call) ([]session.Session, error) {
		return do(c, api.MoveInQueue, engine.MoveInQueue{ID: c.args[0], Before: before})
	}, showQueue)
	move.Flags().StringVar(&before, "before", "", "put it in front of the session with this `ID`")
	return group("queue", "See and reorder the sessions that wait to start",
		command("list", "List the whole queue, in the order in which it will start", plain(api.ListQueue), showQueue),
		command("start ID", "Start a queued session now, past what holds it", byID(api.StartQueued), showState),
		move,
		command("remove ID", "Take a session out of the queue", func(c *call) (session.Session, error) {
			s, err := do(c, api.GetSession, c.ref())
			if err != nil {
				return s.Session, err
			}
			if s.State != session.Queued {
				return s.Session, fault.New(fault.Conflict, "That session is not in the queue; its state is %s. `switchboard session stop` stops one that has started.", s.State)
			}
			return do(c, api.StopSession, engine.Ref{ID: s.ID})
		}, showState),
		command("retry", "End every hold that may have passed, such as after signing in", plain(api.RetryHolds), func(p *printer, _ engine.None) {
			p.line("Held sessions are being tried again. `switchboard queue list` shows what still waits.")
		}),
	)
}

func showQueue(p *printer, queue []session.Session) {
	table(p, queue, "The queue is empty.", "ID,TITLE,WAITS FOR,CREATED", func(s session.Session) []string {
		return []string{s.ID, s.Title, s.Detail, when(s.CreatedAt)}
	})
}
