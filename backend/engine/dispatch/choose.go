package dispatch

import (
	"cmp"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/fault"
	"switchboard/backend/hold"
	"switchboard/backend/pipeline"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
)

// Standing is what is stored for a sender in a place.
type Standing struct {
	// Layers lacks the directive and the thread.
	Layers defaults.Layers
	Mine   defaults.Overrides
	// Channels has the Slack channel's scope and then the project's, of those that there are.
	Channels []defaults.Overrides
}

// ReadStanding reads the stored layers. The project and the Slack channel may each be empty.
func ReadStanding(q store.Queries, file *config.File, who principal.Principal, p project.Project, slack string) (s Standing, err error) {
	if s.Mine, err = q.Scope(store.Mine(who)); err != nil {
		return s, err
	}
	s.Layers = defaults.Layers{Me: s.Mine.Layer, File: file}
	var names []store.ScopeName
	if slack != "" {
		names = append(names, store.SlackScope(slack))
	}
	if p.ID != "" {
		names = append(names, store.ProjectScope(p.ID))
	}
	for _, name := range names {
		scope, err := q.Scope(name)
		if err != nil {
			return s, err
		}
		s.Channels, s.Layers.Channel = append(s.Channels, scope), append(s.Layers.Channel, scope.Layer)
	}
	if p.ID != "" {
		s.Layers.Channel = append(s.Layers.Channel, defaults.Picked(p.Resolve().Shared))
	}
	return s, nil
}

// Choose returns an order with all that it left to inherit filled in, or refuses what its principal may not run.
// It writes nothing.
func (d *Dispatcher) Choose(q store.Queries, p project.Project, order Order) (Order, error) {
	file, err := d.Config.File()
	if err != nil {
		return order, err
	}
	who, frozen := order.Start.Principal, &order.Start.Frozen
	standing, err := ReadStanding(q, file, who, p, frozen.Channel)
	if err != nil {
		return order, err
	}
	standing.Layers.Directive = defaults.Picked(frozen.Choices)
	if order.Runs != nil {
		if standing.Layers.Directive.Agent, err = agentOfRun(q, file, p, *order.Runs, frozen.Choices.Agent); err != nil {
			return order, err
		}
	}
	resolved := defaults.Resolve(standing.Layers)
	role, err := file.Agent(resolved.Agent.Value)
	if err := cmp.Or(blame(err, resolved.Agent), blame(file.CheckModel(resolved.Model.Value), resolved.Model)); err != nil {
		return order, err
	}
	if order.Runs == nil && role.Pipeline != "" {
		order.Runs = &pipeline.Start{Pipeline: role.Pipeline}
	}
	frozen.Choices = confine(resolved.Onto(frozen.Choices.Resolve(p.Defaults)), frozen.Choices.Mode, role, order)
	var advice []string
	for _, scope := range standing.Channels {
		advice = append(advice, scope.Instructions)
	}
	frozen.ReadOnly, frozen.Instructions = role.ReadOnly, defaults.Advice(role.Instructions, advice, standing.Mine.Instructions)
	if role.PullRequest {
		frozen.OnPull = true
		if frozen.Pull, err = namedPull(q, p, order); err != nil {
			return order, err
		}
	}
	return order, permitAll(q, file, p, order)
}

// ConfigHold is the hold on every start while config.yaml has never been readable, and otherwise nil.
func ConfigHold(state config.State) *hold.Hold {
	if state.File != nil {
		return nil
	}
	return &hold.Hold{Kind: hold.Config, Summary: config.FileName + " is broken", Message: state.Warning() + " Events wait, and go on by themselves."}
}

func (d *Dispatcher) holdForConfig(tx *store.Tx) error {
	if h := ConfigHold(d.Config.State()); h != nil {
		return Hold(tx, *h)
	}
	return tx.Release(hold.Config, "")
}

// blame says where a value that is refused was set, since the sender may not have named it.
func blame(err error, value defaults.Sourced) error {
	if err == nil || value.Source == defaults.Directive {
		return err
	}
	return fault.Field(fault.From(err).Field, "%s It comes from %s.", err, value.Source.Words())
}

// agentOfRun returns the agent that a run counts as. Naming an agent's pipeline is naming that agent, so its
// restriction holds either way.
func agentOfRun(q store.Queries, file *config.File, p project.Project, runs pipeline.Start, named string) (string, error) {
	chosen, err := Fitting(q, p, runs)
	if err != nil {
		return "", err
	}
	runsIt := func(name string) bool {
		role, _ := file.Agent(name)
		if role.Pipeline == "" {
			return false
		}
		own, err := q.Pipeline(role.Pipeline)
		return err == nil && own.ID == chosen.ID
	}
	named = cmp.Or(named, config.Coding)
	switch role, err := file.Agent(named); {
	case err != nil || runsIt(named):
		return named, err
	case role.ReadOnly || role.PullRequest || role.Pipeline != "":
		return "", fault.Field("choices.agent", "The agent %s cannot run the pipeline %s. Pick one or the other.", named, chosen.Name)
	}
	names := file.AgentNames()
	if i := slices.IndexFunc(names, runsIt); i >= 0 {
		return names[i], nil
	}
	return named, nil
}

// confine takes from choices what the kind of work rules out. picked is the mode that was asked for, if one was.
func confine(c session.Choices, picked agent.Mode, role config.Agent, order Order) session.Choices {
	if order.Runs != nil || order.ForkPull != 0 || role.PullRequest {
		c.Workspace = workspace.Worktree
	}
	if (role.ReadOnly && picked != agent.ModePlan) || (order.ForkPull != 0 && c.Mode == agent.ModeAcceptEdits) {
		c.Mode = agent.ModeDefault
	}
	return c
}

// namedPull returns the pull request that the sender names, or else the one that the event is about, or zero.
func namedPull(q store.Queries, p project.Project, order Order) (int, error) {
	if pull := defaults.FindPull(order.Typed); pull.Number != 0 {
		if pull.Repo != "" && !strings.EqualFold(pull.Repo, p.Repo) {
			return 0, fault.Field("prompt", "That pull request is in %s, and this would start in the project %s. Begin the message with `in %[1]s:`.", pull.Repo, p.Name)
		}
		return pull.Number, nil
	}
	cause := order.Start
	if cause.EventID == "" && cause.ParentID != "" {
		var err error
		if cause, err = q.Start(cause.ParentID); err != nil {
			return 0, err
		}
	}
	if order.ForkPull != 0 || cause.EventID == "" || cause.ProjectID != p.ID {
		return order.ForkPull, nil
	}
	event, err := q.Event(cause.EventID)
	if err != nil || !event.Kind.OnGitHub() || !strings.Contains(event.URL, "/pull/") {
		return 0, err
	}
	return defaults.FindPull(event.URL).Number, nil
}

// permitAll checks every model that an order would run, so that a pipeline is not refused half way.
func permitAll(q store.Queries, file *config.File, p project.Project, order Order) error {
	who, choices := order.Start.Principal, order.Start.Frozen.Choices
	if order.Runs == nil {
		return file.Permit(who, choices, p.Repo)
	}
	chosen, err := Fitting(q, p, *order.Runs)
	if err != nil {
		return err
	}
	agentSteps := slices.DeleteFunc(slices.Clone(chosen.Steps), func(s pipeline.Step) bool { return s.Kind != pipeline.Agent })
	if len(agentSteps) == 0 {
		return file.Permit(who, choices, p.Repo)
	}
	for _, step := range agentSteps {
		if err := file.Permit(who, step.Choices(file, choices), p.Repo); err != nil {
			return err
		}
	}
	return nil
}
