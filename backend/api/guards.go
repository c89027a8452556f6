package api

import (
	"context"

	"switchboard/backend/agent"
	"switchboard/backend/engine"
	"switchboard/backend/op"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/workspace"
)

// guarded puts a check before a handler, for an input that can ask for more than the operation's grant means.
func guarded[In, Out any](check func(context.Context, In) error, h handler[In, Out]) handler[In, Out] {
	return func(e *engine.Engine, ctx context.Context, in In) (out Out, err error) {
		if err := check(ctx, in); err != nil {
			return out, err
		}
		return h(e, ctx, in)
	}
}

// plainStart keeps a start within what the user has set for the project.
func plainStart(ctx context.Context, in engine.StartSession) error {
	switch {
	case in.Choices.Mode == agent.ModeAcceptEdits:
		return op.Need(ctx, op.Manage, "choosing the acceptEdits mode")
	case in.Choices.Workspace == workspace.Folder:
		return op.Need(ctx, op.Manage, "choosing the project folder")
	case in.Choices.Profile != "":
		return op.Need(ctx, op.Manage, "choosing a profile")
	case in.Runs != nil && in.Runs.Leave != pipeline.Leave{}:
		return op.Need(ctx, op.Manage, "letting a run go ahead without asking")
	case in.Force:
		return op.Need(ctx, op.Manage, "starting past the focus limit")
	}
	return nil
}

// plainAnswer keeps an answer to its own session, and that session asking.
func plainAnswer(ctx context.Context, in engine.Answer) error {
	switch {
	case in.Scope == session.ScopeTrigger:
		return op.Need(ctx, op.Manage, "adding a standing rule to a trigger")
	case in.Decision.Mode == agent.ModeAcceptEdits:
		return op.Need(ctx, op.Manage, "choosing the acceptEdits mode")
	}
	return nil
}

// alsoStarts is for an operation that answers a run that waits, and wakes one that has ended.
func alsoStarts(ctx context.Context, _ engine.Ref) error {
	return op.Need(ctx, op.Start, "continuing a run")
}
