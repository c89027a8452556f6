package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jonboulle/clockwork"

	"switchboard/backend/agent"
	"switchboard/backend/principal"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
	"switchboard/backend/workspace"
)

// write changes the database while no engine runs.
func (s *scene) write(ctx context.Context, change func(*store.Tx) error) error {
	path, err := s.Home.Database()
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, path, clockwork.NewRealClock())
	if err != nil {
		return err
	}
	return errors.Join(db.Write(change), db.Close())
}

// seed stops the engine and stores a finished session of each length, the projects in turn and the newest
// last. It returns their ids.
func (s *scene) seed(ctx context.Context, lengths ...int) (ids []string, err error) {
	if err := s.Stop(); err != nil {
		return nil, err
	}
	heads := map[*repo]string{}
	for _, r := range s.repos {
		heads[r] = r.Head("main")
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		for i, length := range lengths {
			r := s.repos[i%len(s.repos)]
			id, at := store.NewID(), tx.Now.Add(time.Duration(i-len(lengths))*time.Minute)
			choices := session.Choices{}.Resolve(r.project.Defaults)
			err := errors.Join(
				tx.SaveStart(session.Start{ID: id, Kind: session.StartsSession, Principal: principal.User, ProjectID: r.project.ID, CreatedAt: at, AdmittedAt: at}),
				tx.SaveWorkspace(workspace.Workspace{
					ID: id, ProjectID: r.project.ID, Kind: workspace.Folder, State: workspace.Ready,
					Path: r.project.Path, Branch: "main", Base: "main", BaseSHA: heads[r], CreatedAt: at,
				}),
				tx.SaveSession(session.Session{
					ID: id, ProjectID: r.project.ID, StartID: id, WorkspaceID: id, ConversationID: uuid.NewString(),
					Title: fmt.Sprint("Orders time out in region ", i), State: session.Finished, Detail: "3 files", Choices: choices, CreatedAt: at, ActiveAt: at,
				}))
			for left := length - 1; left >= 0 && err == nil; left-- {
				m := message(left, i*1000+left)
				if m.SessionID = id; left == 0 {
					m.Text += "\n\n" + lastWords(id)
				}
				err = tx.SaveMessage(&m)
			}
			if err != nil {
				return err
			}
			ids = append(ids, id)
		}
		return nil
	})
	return ids, err
}

// seedEvents stores a trigger's events while no engine runs. The newest have started the sessions.
func (s *scene) seedEvents(ctx context.Context, triggerID string, count int, sessions []string) error {
	return s.write(ctx, func(tx *store.Tx) (err error) {
		for i := 0; i < count && err == nil; i++ {
			at := tx.Now.Add(time.Duration(i-count) * time.Second)
			event := trigger.Event{
				ID: store.NewID(), TriggerID: triggerID, Key: fmt.Sprint(i), Subject: fmt.Sprint("workflow ", i%50), Kind: source.KindCI,
				Title: fmt.Sprint("Tests failed on commit ", i), Label: "CI", State: trigger.Seen, At: at, SeenAt: at,
			}
			if n := i - count + len(sessions); n >= 0 {
				event.State, event.SessionID = trigger.Started, sessions[n]
			}
			err = tx.AddEvent(event)
		}
		return err
	})
}

// lastWords end a seeded conversation, and tell it from every other.
func lastWords(id string) string { return "That is all for " + id + "." }

// message is the one that has left more after it, so that conversations of any length end alike. n makes its text unique.
func message(left, n int) session.Message {
	call := func(kind agent.CallKind, tool, target, output string, edits ...agent.Edit) session.Message {
		return session.Message{Kind: session.MessageCall, Extra: session.Extra{
			Call:   &agent.Call{ID: fmt.Sprint("call", n), Tool: tool, Kind: kind, Target: target, Edits: edits},
			Result: &session.Result{Output: output},
		}}
	}
	file := fmt.Sprintf("store/part%d.go", n%20)
	switch left % 8 {
	case 0:
		return session.Message{Kind: session.MessageText, Text: answer(n)}
	case 1:
		return call(agent.CallRun, "Bash", "go test ./...", strings.Repeat(fmt.Sprintf("ok  \tacme/store%d\t0.012s\n", n), 30))
	case 2:
		return call(agent.CallEdit, "Edit", file, "The file has been updated.", agent.Edit{Old: code(n), New: code(n + 1)})
	case 3:
		return session.Message{Kind: session.MessageText, Text: fmt.Sprintf("The query in `%s` has no limit. I will add one, and run the tests.", file)}
	case 4:
		return call(agent.CallRead, "Read", file, code(n))
	case 5:
		return call(agent.CallSearch, "Grep", fmt.Sprint("Orders", n), file)
	case 6:
		return session.Message{Kind: session.MessageThinking, Text: "The timeout grows with the number of orders, so the query is the first place to look."}
	}
	return session.Message{Kind: session.MessageUser, Text: fmt.Sprintf("Listing orders still times out for customer %d. Find out why.", n)}
}

func code(n int) string {
	return fmt.Sprintf(`// Orders%[1]d lists a customer's newest orders.
func (s *Store) Orders%[1]d(ctx context.Context, customer string) ([]Order, error) {
	rows, err := s.db.QueryContext(ctx, "SELECT id, total FROM orders WHERE customer = ? LIMIT %[1]d", customer)
	if err != nil {
		return nil, fmt.Errorf("listing orders: %%w", err)
	}
	defer rows.Close()
	var orders []Order
	for rows.Next() {
		var order Order
		if err := rows.Scan(&order.ID, &order.Total); err != nil {
			return nil, err
		}
		orders = append(orders, order)
	}
	return orders, rows.Err()
}
`, n)
}

func answer(n int) string {
	return strings.ReplaceAll(fmt.Sprintf(`## Why request %[1]d timed out

The handler read **every** order of a customer before it showed the first page, so the time grew with the account's age.
The [query plan](https://example.com/plans/%[1]d) shows a scan of the whole table, and the pool ran dry while it lasted.

- The query now has a limit, and uses the index on ~customer~.
- Rows are closed on every path, so a cancelled request frees its connection.
- The test covers an account with %[1]d orders.

~~~go
%[2]s~~~

| Orders | Before | After |
|---|---|---|
| 100 | 12 ms | 3 ms |
| %[1]d | 4.2 s | 4 ms |

Nothing else calls ~Orders%[1]d~, so the change is *safe to merge*.`, n, code(n)), "~", "`")
}
