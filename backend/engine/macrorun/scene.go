package macrorun

import (
	"context"
	"slices"
	"sync"
	"time"

	"switchboard/backend/condition"
	"switchboard/backend/fault"
	"switchboard/backend/github"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/placeholder"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
	"switchboard/backend/trigger"
)

// askFor is how long a source or a server has to answer before a run, or for an Only if.
const askFor = 30 * time.Second

// subject is an event that is being asked about. Its texts are read once, and only if they are needed.
type subject struct {
	source.About
	// context is for an agent, and may be cut. content is the same text for a step or a condition, which may parse it.
	context func() (source.Context, error)
	content func() (string, error)
}

// wholeSource is a source that can give all of a text that its Context cuts.
type wholeSource interface {
	Whole(context.Context, source.About) (string, error)
}

func (r *Runner) subject(ctx context.Context, plan macro.Plan) (s subject, err error) {
	p, err := r.Store.ProjectOf(trigger.Trigger{ProjectID: plan.ProjectID})
	repo := trigger.RepoOf(p.Source(), plan.Event)
	s.About = source.About{Repo: repo, Filter: plan.Filter, Event: plan.Event, TrustAuthor: plan.TrustAuthor}
	from, uri := r.Sources[plan.Filter.Kind], plan.Event.Fields["uri"]
	s.context = sync.OnceValues(func() (source.Context, error) {
		switch {
		case plan.Event.Key != "":
			return within(ctx, r, askFor, func(ctx context.Context) (source.Context, error) { return from.Context(github.Urgent(ctx), s.About) })
		case uri != "" && plan.Filter.MCP != nil:
			// A run by hand has no event, but it can have a resource.
			content, err := r.read(ctx, plan.Filter.MCP.Server, uri)
			return source.Context{Summary: "the content of an MCP resource", Text: content.Text}, err
		}
		return source.Context{}, nil
	})
	s.content = sync.OnceValues(func() (string, error) {
		if whole, ok := from.(wholeSource); ok && plan.Event.Key != "" {
			return within(ctx, r, askFor, func(ctx context.Context) (string, error) { return whole.Whole(ctx, s.About) })
		}
		found, err := s.context()
		return found.Text, err
	})
	return s, err
}

func (r *Runner) read(ctx context.Context, server, address string) (mcp.Content, error) {
	return within(ctx, r, askFor, func(ctx context.Context) (mcp.Content, error) { return r.Servers.Read(ctx, server, address) })
}

// unmet asks a plan's Only if.
func (r *Runner) unmet(ctx context.Context, plan macro.Plan, about subject) string {
	return condition.Unmet(plan.OnlyIf, condition.Event{
		Names: plan.Filter.Kind.Fields(), Fields: plan.Event.Fields, Content: about.content,
		Read: func(server, address string) (string, string, error) {
			content, err := r.read(ctx, server, address)
			return content.Text, content.MIME, err
		},
	})
}

// prepare collects what a run's steps draw on, or says what speaks against the run.
func (r *Runner) prepare(ctx context.Context, plan macro.Plan, recheck bool) (scene macro.Scene, against string, err error) {
	about, err := r.subject(ctx, plan)
	if err == nil && recheck {
		against, err = within(ctx, r, askFor, func(ctx context.Context) (string, error) {
			return r.Sources[plan.Filter.Kind].Recheck(github.Urgent(ctx), about.About)
		})
	}
	if err != nil || against != "" {
		return scene, against, err
	}
	if against = r.unmet(ctx, plan, about); against != "" {
		return scene, against, nil
	}
	scene = macro.Scene{Values: placeholder.OfEvent(plan.Event.Fields), GitHub: about.Repo.Host}
	if slices.Contains(macro.Names(plan.Steps), placeholder.Content) && (plan.Event.Key != "" || plan.Event.Fields["uri"] != "") {
		content, err := about.content()
		if err != nil {
			return scene, "", err
		}
		scene.Values.Set(placeholder.Content, content)
	}
	if slices.ContainsFunc(plan.Steps, func(s macro.Step) bool { return s.Kind.StartsWork() }) {
		scene.Context, err = about.context()
	}
	return scene, "", err
}

// within gives work a time, and says so if that is why it failed.
func within[T any](ctx context.Context, r *Runner, limit time.Duration, work func(context.Context) (T, error)) (T, error) {
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	defer r.Clock.AfterFunc(limit, cancel).Stop()
	result, err := work(limited)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fault.New(fault.Unavailable, "There was no result after %d s, so it was stopped.", int(limit.Seconds()))
	}
	return result, err
}

// Test says what a run of a plan would do. It reads resources and does nothing else, and nothing of it is stored.
func (r *Runner) Test(ctx context.Context, run macro.MacroRun) (macro.MacroRun, error) {
	plan, redact := run.Plan, redactor(run.Plan.Steps)
	about, err := r.subject(ctx, plan)
	if err != nil {
		return run, err
	}
	run.State, run.EndedAt = macro.Planned, run.CreatedAt
	if run.Detail = r.unmet(ctx, plan, about); run.Detail != "" {
		run.State = macro.Skipped
	}
	// The steps are shown even if the condition does not hold just now.
	plan.OnlyIf = nil
	scene, _, err := r.prepare(ctx, plan, false)
	if err != nil {
		return run, err
	}
	scene.Values.Sketch = true
	for i, s := range plan.Steps {
		record := &run.Steps[i]
		filled, err := s.Fill(scene)
		if err == nil {
			record.State, record.Did = macro.Planned, macro.Cut(redact(filled.Describe()), macro.MostRecorded)
		}
		did := outcome{err: err}
		switch {
		case err != nil:
		case s.Kind == macro.Command:
			if _, did.err = r.program(plan, s); did.err == nil {
				continue
			}
		case s.Kind == macro.Read && !slices.ContainsFunc(macro.Names(plan.Steps[i:i+1]), func(name string) bool { return !scene.Values.Has(name) }):
			did = r.perform(ctx, run, filled)
			did.keep(scene, s.ResultName(i))
		default:
			continue
		}
		if did.record(record, redact, stamp.Of(r.Clock.Now())); did.err != nil {
			run.State, run.Detail = macro.Failed, macro.At(i, fault.Field("kind", "%s", record.Error)).Error()
			break
		}
	}
	return run, nil
}
