package labels

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"switchboard/backend/config"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/notify"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// quietAfterRefusal is how long a repository must go without a refusal before the user is told of the next.
const quietAfterRefusal = 24 * time.Hour

// step reads a claim's issue and makes at most one write. The caller has the host's turn.
func (w *Writer) step(ctx context.Context, client *github.Client, eventID string, due func(trigger.Claim) bool) error {
	c, _, err := w.Store.Claim(eventID)
	if err != nil || !due(c) {
		return err
	}
	if err := client.AwaitWrite(ctx); err != nil {
		return err
	}
	if c, _, err = w.Store.Claim(eventID); err != nil {
		return err
	}
	err = w.attempt(ctx, client, &c)
	if github.Refused(err, http.StatusMovedPermanently, http.StatusForbidden, http.StatusNotFound, http.StatusGone, http.StatusUnprocessableEntity) {
		return w.refused(c, err)
	}
	return err
}

func (w *Writer) attempt(ctx context.Context, client *github.Client, c *trigger.Claim) error {
	v, gone, err := w.read(ctx, client, *c)
	if err != nil {
		return err
	}
	if gone != "" {
		c.Progress.Lost, c.Progress.Held = gone, false
		return w.save(*c)
	}
	c.Repo, c.Progress.IssueID = v.Repo, v.NodeID
	progress, m := plan(*c, v)
	if m.wait {
		return fault.New(fault.Unavailable, "%s does not show yet who claimed #%d. Try again in a minute.", c.Host, c.Number)
	}
	var add, remove []github.Label
	for _, name := range m.add {
		label, created, err := client.EnsureLabel(ctx, c.Repo, newLabel(c.Terms.Writes.Names(), name))
		if err != nil || created {
			return err // The issue is read again, since the next write is a second away.
		}
		add = append(add, label)
	}
	for _, name := range m.remove {
		label, _ := v.Label(name)
		remove = append(remove, label)
	}
	c.Progress = progress
	if err := w.save(*c); err != nil || len(progress.Sent) == 0 {
		return err
	}
	switch {
	case m.take != "":
		if err = client.RemoveLabel(ctx, v.Issue, m.take); github.Refused(err, http.StatusNotFound) {
			return w.missed(ctx, client, c, err)
		}
	case m.assign:
		err = client.Assign(ctx, v.Issue, v.me)
	default:
		err = client.SwapLabels(ctx, v.Issue, add, remove)
	}
	if err != nil {
		return err
	}
	c.Progress = made(*c, m)
	return w.save(*c)
}

// missed follows a 404 for the trigger's label. If the label has gone, the next step finds out to whom.
// If it is still there, the 404 was GitHub's way of refusing.
func (w *Writer) missed(ctx context.Context, client *github.Client, c *trigger.Claim, refusal error) error {
	c.Progress.Sent = nil
	if err := w.save(*c); err != nil {
		return err
	}
	issue, _, err := client.Issue(ctx, c.Repo, c.Number)
	if _, there := issue.Label(c.Terms.Filter.Label); err == nil && there {
		return refusal
	}
	return err
}

func (w *Writer) read(ctx context.Context, client *github.Client, c trigger.Claim) (v view, gone string, err error) {
	if v.me, err = client.Viewer(ctx); err != nil {
		return v, "", err
	}
	if v.Issue, gone, err = client.Issue(ctx, c.Repo, c.Number); err != nil || gone != "" {
		return v, gone, err
	}
	if v.NodeID != cmp.Or(c.Progress.IssueID, v.NodeID) {
		return v, "another repository has taken the name " + c.Repo, nil
	}
	v.now = stamp.Of(w.Clock.Now())
	if v.history, err = client.History(ctx, v.Repo, c.Number); err != nil {
		return v, "", err
	}
	claims, err := w.Store.ClaimsOn(c.Subject)
	for _, other := range claims {
		v.history.MarkOwn(other.Progress.Edits)
		if other.EventID == c.EventID || !other.Progress.Held {
			continue
		}
		v.history.MarkOwn(other.Progress.Sent)
		v.inherited = append(v.inherited, other.Progress.Ours...)
		for _, edit := range other.Progress.Sent {
			v.inherited = append(v.inherited, edit.Name)
		}
	}
	return v, "", err
}

func newLabel(names trigger.StateLabels, name string) github.NewLabel {
	label := map[string]github.NewLabel{
		names.Working:    {Color: "1d76db", Description: "An agent works on this, or is about to"},
		names.NeedsInput: {Color: "fbca04", Description: "The agent waits for a person"},
		names.PROpen:     {Color: "0e8a16", Description: "The agent's pull request is open"},
		names.Failed:     {Color: "d93f0b", Description: "The agent failed or was stopped"},
	}[name]
	label.Name, label.Color = name, cmp.Or(label.Color, "ededed")
	return label
}

func (w *Writer) save(c trigger.Claim) error {
	return w.Store.Write(func(tx *store.Tx) error { return saveProgress(tx, c) })
}

// saveProgress stores the part of a claim that a step owns. What is wanted may have moved on meanwhile.
func saveProgress(tx *store.Tx, c trigger.Claim) error {
	claims, err := tx.ClaimsOn(c.Subject)
	if err != nil {
		return err
	}
	for _, stored := range claims {
		switch {
		case stored.EventID != c.EventID && c.Progress.Held && stored.Progress.Held:
			stored.Progress.Held, stored.Progress.Lost = false, "the issue was picked up again"
		case stored.EventID != c.EventID:
			continue
		case stored.Forced && !c.Forced && c.Progress.Lost != "":
			return nil // Start anyway came while this was being decided.
		default:
			stored.Repo, stored.Progress, stored.RefusedAt = c.Repo, c.Progress, c.RefusedAt
		}
		if err := tx.SaveClaim(stored); err != nil {
			return err
		}
	}
	if c.Progress.Lost == "" || c.Forced {
		return nil
	}
	return dispatch.GiveUp(tx, c.EventID, c.Progress.Lost)
}

// refused drops the write that GitHub will not have, and tells the user. An issue that cannot be claimed is not started.
func (w *Writer) refused(c trigger.Claim, cause error) error {
	p := c.Progress
	switch {
	case claiming(c):
		p.Lost = "it could not be claimed: " + cause.Error()
	case p.Held && p.Done != c.Want:
		p = finish(p, c.Want)
	default:
		p.Assigned = p.Assigned || assigning(c)
	}
	p.Sent = nil
	return w.Store.Write(func(tx *store.Tx) error {
		told, err := tx.RefusedSince(c.Host, c.Repo, tx.Now.Add(-quietAfterRefusal))
		if err == nil && !told {
			err = tx.Want("refused/"+c.Host+"/"+c.Repo, notify.Notice{
				Kind: config.NoticeTrouble, Title: fmt.Sprintf("Issue #%d could not be updated on GitHub", c.Number), Body: cause.Error(),
			})
		}
		if err != nil {
			return err
		}
		w.Log.Warn("GitHub refused a write", "repo", c.Repo, "issue", c.Number, "error", cause)
		c.Progress, c.RefusedAt = p, tx.Now
		return saveProgress(tx, c)
	})
}
