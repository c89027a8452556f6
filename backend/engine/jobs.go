package engine

import (
	"context"
	"slices"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/job"
	"switchboard/backend/op"
	"switchboard/backend/session"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// vetJobs refuses a trigger that would be one too many of those that make jobs.
func vetJobs(tx *store.Tx, t trigger.Trigger) error {
	if t.Job == nil {
		return nil
	}
	others, err := tx.OtherJobTriggers(t.ProjectID, t.ID)
	if err == nil && others >= job.MostTriggers {
		return fault.New(fault.Conflict, "A project can have %d triggers that make jobs. Delete one first.", job.MostTriggers)
	}
	return err
}

// jobWatch is what can end an open job next.
type jobWatch struct {
	deadline stamp.Time
	sessions []string
}

func (w jobWatch) concerns(batch feed.Batch, now stamp.Time) bool {
	return batch.Reset || w.deadline != 0 && now >= w.deadline || slices.ContainsFunc(batch.Changes, func(c feed.Change) bool {
		return c.Topic == feed.Jobs || len(w.sessions) > 0 && c.ID == "" || slices.Contains(w.sessions, c.ID)
	})
}

// serveJobs expires jobs, and ends those that run here when their sessions end.
func (e *Engine) serveJobs(ctx context.Context) (err error) {
	changes := e.store.Feed.Subscribe(feed.Jobs, feed.Sessions)
	defer changes.Close()
	var watch jobWatch
	for ctx.Err() == nil {
		if watch.concerns(changes.Take(), e.now()) {
			if watch, err = e.settleJobs(); err != nil {
				return err
			}
		}
		nap := time.Hour
		if watch.deadline != 0 {
			// Timers stand still in sleep; a deadline does not.
			nap = min(watch.deadline.Sub(e.now()), holdRecheck)
		}
		changes.Wait(ctx, e.clock, nap)
	}
	return nil
}

func (e *Engine) settleJobs() (watch jobWatch, err error) {
	open, err := e.store.OpenJobs()
	if err != nil || len(open) == 0 {
		return watch, err
	}
	err = e.store.Write(func(tx *store.Tx) error {
		if open, err = tx.OpenJobs(); err != nil {
			return err
		}
		for _, j := range open {
			switch err := settleJob(tx, &j); {
			case err != nil:
				return err
			case !j.State.Open():
			case j.SessionID != "":
				watch.sessions = append(watch.sessions, j.SessionID)
			case watch.deadline == 0 || j.Deadline() < watch.deadline:
				watch.deadline = j.Deadline()
			}
		}
		return nil
	})
	return watch, err
}

// settleJob ends an open job if its time is up or its session has ended.
func settleJob(tx *store.Tx, j *job.Job) error {
	if j.Apply(job.Expire, "", tx.Now) {
		return tx.MoveJob(*j)
	}
	if j.SessionID == "" {
		return nil
	}
	s, err := tx.AnySession(j.SessionID)
	if fault.Is(err, fault.NotFound) {
		s.State, err = session.Stopped, nil
	}
	if err != nil || !j.Follow(s.State, s.Detail, tx.Now) {
		return err
	}
	said, err := tx.LastSaid(j.SessionID)
	if err != nil {
		return err
	}
	j.Result = job.PlainResult(said)
	return tx.MoveJob(*j)
}

// ListJobs asks for a page of jobs.
type ListJobs struct {
	Project string    `json:"project,omitzero"`
	State   job.State `json:"state,omitzero"`
	store.Page
}

// Jobs lists jobs.
func (e *Engine) Jobs(_ context.Context, in ListJobs) (list store.List[job.Job], err error) {
	if in.State != "" && !slices.Contains(in.State.Values(), in.State) {
		return list, fault.Field("state", "A job has no state %q. Use waiting, taken, done, failed, expired, cancelled or skipped.", in.State)
	}
	projectID, err := e.projectID(in.Project)
	if err != nil {
		return list, err
	}
	return e.store.Jobs(projectID, in.State, in.Page)
}

// Job returns one job.
func (e *Engine) Job(_ context.Context, in Ref) (job.Job, error) {
	return shownJob(e.store.Queries, in.ID)
}

// shownJob finds a job that has not gone with its trigger.
func shownJob(q store.Queries, ref string) (job.Job, error) {
	j, err := q.Job(ref)
	if err != nil {
		return j, err
	}
	if _, err = q.Trigger(j.TriggerID); fault.Is(err, fault.NotFound) {
		err = fault.New(fault.NotFound, "The job %s was deleted with its trigger. `switchboard job list` shows the others.", j.ID)
	}
	return j, err
}

// CancelJob ends a job that has not ended, and stops its session if it runs here.
func (e *Engine) CancelJob(ctx context.Context, in Ref) (job.Job, error) {
	j, err := write(e, func(tx *store.Tx) (job.Job, error) {
		j, err := shownJob(tx.Queries, in.ID)
		if err != nil {
			return j, err
		}
		if !j.Apply(job.Cancel, "", tx.Now) {
			return j, jobRefusal(j, "There is nothing to cancel.")
		}
		if j.SessionID != "" && !e.Running() {
			return j, op.ErrNoEngine
		}
		return j, tx.MoveJob(j)
	})
	if err == nil && j.SessionID != "" {
		// A session that ended in the same moment has nothing to stop.
		if _, err = e.StopSession(ctx, Ref{j.SessionID}); fault.Is(err, fault.Conflict) {
			err = nil
		}
	}
	return j, err
}

// jobRefusal says that a job's state rules something out.
func jobRefusal(j job.Job, advice string) error {
	stands := map[job.State]string{
		job.Waiting: "has not been taken", job.Taken: "is already taken", job.Done: "is already done", job.Failed: "has failed",
		job.Expired: "has expired", job.Cancelled: "was cancelled", job.Skipped: "was skipped",
	}[j.State]
	if j.Reason != "" {
		stands += " (" + j.Reason + ")"
	}
	return fault.New(fault.Conflict, "The job %s %s. %s", j.ID, stands, advice)
}
