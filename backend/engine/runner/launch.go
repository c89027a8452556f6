package runner

import (
	"context"
	"errors"
	"slices"

	"switchboard/backend/agent"
	"switchboard/backend/approval"
	"switchboard/backend/config"
	"switchboard/backend/engine/keeper"
	"switchboard/backend/fault"
	"switchboard/backend/hold"
	"switchboard/backend/home"
	"switchboard/backend/principal"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/store"
)

// launch sets r.process if it gets that far.
func (r *run) launch(ctx context.Context) error {
	s, err := r.Store.Session(r.id)
	if err != nil {
		return err
	}
	r.attempt = session.Attempt{ID: store.NewID(), SessionID: r.id}
	asked := s.ActiveAt
	brief, err := r.briefing(s)
	if err != nil {
		return err
	}
	if brief != nil && brief.recheck {
		asked = brief.seenAt
	}
	start, err := r.Store.Start(s.StartID)
	if err != nil {
		return err
	}
	if goesOn, err := r.stillStands(ctx, s, start); !goesOn || err != nil {
		return err
	}
	launch := agent.Launch{Owner: r.id, Instructions: start.Frozen.Instructions, ReadOnly: start.Frozen.ReadOnly}
	var change *source.Context
	var repository repositorySettings
	needsAgent := true
	err = r.Keeper.With(ctx, r.workspaceID, func(place *keeper.Place) (err error) {
		pull, err := r.aim(ctx, place, start)
		if err != nil {
			return err
		}
		err = r.prepare(ctx, place, brief)
		if _, ok := errors.AsType[lapsed](err); ok {
			// A crash may have left a worktree from when the reason still stood.
			_, failure := r.Keeper.Clear(ctx, place)
			return errors.Join(failure, err)
		}
		if err == nil && pull != nil {
			change, err = describe(ctx, place, *pull, start.EventID != "" || start.ParentID != "")
		}
		if err == nil && s.FollowUps > 0 {
			err = r.Keeper.CatchUp(ctx, place)
		}
		if err == nil && s.Progress != nil {
			needsAgent, err = r.conduct(ctx, place, brief)
			brief = nil
		}
		if err == nil && needsAgent {
			launch.Dir, launch.Foreign = place.Path, place.ForkPull != 0
			repository, err = r.repositorySettings(ctx, place)
		}
		return err
	})
	if err != nil || !needsAgent {
		return err
	}
	launch.Repository = repository.approved
	if r.step != nil {
		launch.ReadOnly, launch.Verdict = r.step.ReadOnly, r.step.Review != nil
	}
	err = r.Store.Write(func(tx *store.Tx) error {
		if err := r.claimLaunch(tx, &launch, brief, repository); err != nil {
			return err
		}
		if start.Frozen.OnPull && start.Frozen.Pull == 0 && !launch.Resume {
			return tx.Say(r.id, session.MessageNotice, "No pull request was named, so this works on the branch as it is. To name one, start a session with its number or address.")
		}
		return attach(tx, r.id, change)
	})
	if err != nil {
		return err
	}
	if r.process, err = r.Driver.Start(ctx, launch); err != nil {
		return err
	}
	r.working, r.attempt.Process = true, r.process.Identity()
	r.attempt.Timing.Total = milliseconds(r.Clock.Since(asked.Time()))
	r.setback(r.id, false)
	r.Log.Info("agent started", "session", r.id, "pid", r.attempt.Process.PID, "resumed", launch.Resume)
	return r.Store.Write(func(tx *store.Tx) error {
		if err := tx.SaveAttempt(r.attempt); err != nil {
			return err
		}
		_, err := tx.EditSession(r.id, func(s *session.Session) { s.Apply(session.Launch, "") })
		return err
	})
}

// claimLaunch stores the attempt before its process exists, so that recovery knows to look for one, and
// fills in the launch from the session as it is now.
func (r *run) claimLaunch(tx *store.Tx, launch *agent.Launch, brief *briefing, repository repositorySettings) error {
	s, err := tx.Session(r.id)
	if err != nil {
		return err
	}
	if s.State == session.NeedsYou || !r.wanted(s) || !s.Apply(session.Relaunch, "") {
		return context.Canceled
	}
	if err := briefed(tx, s, brief); err != nil {
		return err
	}
	if repository.note != "" && !s.Unapproved {
		if err := tx.Say(r.id, session.MessageNotice, repository.note); err != nil {
			return err
		}
	}
	if err := promiseAnswers(tx, &s); err != nil {
		return err
	}
	if err := giveWork(tx, r.id); err != nil {
		return err
	}
	profile, err := tx.Profile(s.Choices.Profile)
	if err != nil {
		return err
	}
	if r.rules, err = RulesOf(tx.Queries, s); err != nil {
		return err
	}
	if r.settings, err = tx.Settings(); err != nil {
		return err
	}
	holds, err := tx.Holds()
	if err != nil {
		return err
	}
	r.defies = slices.ContainsFunc(holds, func(h hold.Hold) bool { return h.Kind == hold.Usage && h.Scope == s.Choices.Profile })
	r.choices, r.attempt.StartedAt = s.Choices, tx.Now
	launch.ConversationID, launch.Resume, launch.ProfileDir = s.ConversationID, s.Resumable, profile.Dir
	launch.Model, launch.Effort, launch.Mode, launch.Rules = config.BareModel(s.Choices.Model), s.Choices.Effort, s.Choices.Mode, r.rules
	if launch.Provider, err = r.Config.Provider(s.Choices.Model); err != nil {
		return err
	}
	launch.Withheld = r.Config.KeyVariables()
	launch.Env = []string{marker(r.id), home.Variable + "=" + string(r.Home)}
	s.Resumable, s.Unapproved = true, repository.note != ""
	if err := tx.SaveSession(s); err != nil {
		return err
	}
	return tx.SaveAttempt(r.attempt)
}

// giveWork makes sure that a process never starts with nothing to do.
func giveWork(tx *store.Tx, sessionID string) error {
	pending, err := hasPending(tx, sessionID)
	if err != nil || pending {
		return err
	}
	return tx.Tell(sessionID, "Carrying on.", carryOn)
}

// carryOn warns of repeats, because nobody can know how far a call got when its process died, and the agent's own
// record may lack the call.
const carryOn = "Your work was interrupted. Your last call may have run in part or in full, even if it shows no result or is missing above. " +
	"Check where the work stands before you repeat anything, and carry on with the task. If it is already done, say so."

func hasPending(tx *store.Tx, sessionID string) (bool, error) {
	open, err := tx.OpenMessages(sessionID)
	return slices.ContainsFunc(open, func(m session.Message) bool { return m.Pending }), err
}

func marker(sessionID string) string { return principal.SessionVariable + "=" + sessionID }

// RulesOf returns what a session may run without asking. Its trigger's rules are not frozen, so that taking
// one away takes effect at once. A fork's checkout gets none of them.
func RulesOf(q store.Queries, s session.Session) ([]string, error) {
	if s.TriggerID == "" || s.ForkPull != 0 {
		return s.Rules, nil
	}
	t, err := q.Trigger(s.TriggerID)
	if fault.Is(err, fault.NotFound) {
		return s.Rules, nil
	}
	return slices.Concat(t.Rules, s.Rules), err
}

// repositorySettings is a repository's own agent settings if they are approved, or else a note that says why
// the work goes on without them.
type repositorySettings struct {
	approved *agent.RepositorySettings
	note     string
}

func (r *run) repositorySettings(ctx context.Context, place *keeper.Place) (repositorySettings, error) {
	const without = "Working without this repository's own agent settings. "
	if place.ForkPull != 0 {
		return repositorySettings{}, nil
	}
	group, err := approval.ScanAgent(ctx, place.Path, place.Project.Path)
	if fault.Is(err, fault.Invalid) {
		return repositorySettings{note: without + err.Error()}, nil
	}
	if err != nil || group.Empty() {
		return repositorySettings{}, err
	}
	approved, err := r.Store.Approved(place.ProjectID, string(group.Name), group.Digest)
	if !approved {
		return repositorySettings{note: without + "They can run commands, so they load only once you have seen and approved them as they are now."}, err
	}
	return repositorySettings{approved: group.Settings}, err
}

// briefed stores what the source had to say with the session's first message, and announces the start.
func briefed(tx *store.Tx, s session.Session, brief *briefing) error {
	if brief == nil {
		return nil
	}
	if err := tx.SaveMessage(&brief.prompt); err != nil || !s.Automatic {
		return err
	}
	return announce(tx, s, config.NoticeStarted, brief.about.Event.Announcement, brief.about.Event.Title)
}
