package runner

import (
	"time"

	"switchboard/backend/config"
	"switchboard/backend/notify"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// remindAfter is how long a request waits before the user is told of it a second and last time.
const remindAfter = 10 * time.Minute

func notice(tx *store.Tx, s session.Session, kind config.NoticeKind, title, detail string) (notify.Notice, error) {
	p, err := tx.Project(s.ProjectID)
	n := notify.Notice{Kind: kind, Session: s.ID, Title: title, Body: p.Name}
	if detail != "" {
		n.Body += " · " + detail
	}
	return n, err
}

// announce asks for a notification about a session.
func announce(tx *store.Tx, s session.Session, kind config.NoticeKind, title, detail string) error {
	n, err := notice(tx, s, kind, title, detail)
	if err != nil {
		return err
	}
	return tx.Want(string(kind)+"/"+s.ID, n)
}

// announceNeed asks for a notification and its reminder. Either is dropped if the need has passed by its time.
func announceNeed(tx *store.Tx, s session.Session, detail string) error {
	reminder, err := notice(tx, s, config.NoticeNeedsYou, "“"+s.Title+"” still needs you", detail)
	if reminder.Reminder = true; err == nil {
		err = tx.WantAt(tx.Now.Add(remindAfter), "reminder/"+s.ID, reminder)
	}
	if err != nil {
		return err
	}
	return announce(tx, s, config.NoticeNeedsYou, "“"+s.Title+"” needs you", detail)
}
