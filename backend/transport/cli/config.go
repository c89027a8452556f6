package cli

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/session"
)

func configCommands() *cobra.Command {
	type example struct {
		Text string `json:"text"`
	}
	return group("config", "See and set the default agent, model and effort, for yourself or a channel",
		showConfig(), setConfig(), instructions(), clearConfig(),
		command("example", "Print a config.yaml to start from", func(*call) (example, error) { return example{config.Example}, nil },
			func(p *printer, e example) { p.block("", e.Text) }),
		command("schema", "Print the JSON Schema of config.yaml", func(*call) (*jsonschema.Schema, error) { return config.Schema() },
			func(p *printer, schema *jsonschema.Schema) {
				text, err := json.MarshalIndent(schema, "", "  ")
				p.failed = err
				p.block("", string(text))
			}),
	)
}

type channelKey struct{}

// inChannel returns a context for commands that were typed in a chat's channel, such as slack:C123. They then
// mean that channel, and never the project of the working folder.
func inChannel(ctx context.Context, channel string) context.Context {
	return context.WithValue(ctx, channelKey{}, channel)
}

func (c *call) chatChannel() string {
	channel, _ := c.ctx.Value(channelKey{}).(string)
	return channel
}

func channelFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "channel", "", "a project, or a Slack channel as slack:`ID` (default: where you are)")
}

// channel returns the channel that was named, or else the one that the command was typed in. It is empty if there is none.
func (c *call) channel(named string) (string, error) {
	if named != "" {
		return named, nil
	}
	if here := c.chatChannel(); here != "" {
		return here, nil
	}
	p, err := c.project("")
	if _, unclear := errors.AsType[usageError](err); unclear || fault.Is(err, fault.NotFound) {
		return "", nil
	}
	return p.ID, err
}

// scope reads the first argument. The channel is empty for "me".
func (c *call) scope(named string) (engine.ChannelName, error) {
	scope, err := oneOf("SCOPE", c.args[0], "me", "channel")
	switch {
	case err != nil:
		return engine.ChannelName{}, err
	case scope == "me" && (c.given("channel") || c.given("project")):
		return engine.ChannelName{}, usage("Your own settings hold in every channel. Leave out --channel and --project, or say channel instead of me.")
	case scope == "me":
		return engine.ChannelName{}, nil
	}
	channel, err := c.channel(named)
	if err == nil && channel == "" {
		err = usage("Say which channel with --channel: a project, or a Slack channel as slack:ID.")
	}
	return engine.ChannelName{Channel: channel}, err
}

func scoped(cmd *cobra.Command, channel *string) *cobra.Command {
	cmd.Long = cmd.Short + ".\nSCOPE is me or channel. A channel is a project or a Slack channel, and changing it needs the config:write grant."
	cmd.ValidArgs = []string{"me", "channel"}
	channelFlag(cmd, channel)
	return cmd
}

func showConfig() *cobra.Command {
	var in engine.ShowConfig
	cmd := command("show [MESSAGE]", "Show the agent, model and effort in force, where each comes from, and what is restricted", func(c *call) (out engine.ConfigInForce, err error) {
		if in.Channel, err = c.channel(in.Channel); err != nil {
			return out, err
		}
		in.Message = c.optionalID()
		out, err = do(c, api.ShowConfig, in)
		c.warn(out.Problem)
		return out, err
	}, showInForce)
	cmd.Long = cmd.Short + ".\nWith a MESSAGE, its directives count too."
	channelFlag(cmd, &in.Channel)
	cmd.Flags().StringVar(&in.Session, "session", "", "as for a follow-up to this `SESSION`")
	return cmd
}

func setConfig() *cobra.Command {
	var (
		channel, project string
		flags            config.Layer
	)
	cmd := command("set SCOPE", "Set the default agent, models and efforts; an empty value inherits again", func(c *call) (s shownScope, err error) {
		if !slices.ContainsFunc([]string{"agent", "model", "effort", "models.AGENT", "efforts.AGENT", "project"}, c.given) {
			return s, usage("Say what to set, with --agent, --model, --models.AGENT, --effort or --efforts.AGENT.")
		}
		scope, err := c.scope(channel)
		if err != nil {
			return s, err
		}
		in := engine.SetDefaults{
			Agent: ifGiven(c, "agent", flags.Agent), Model: ifGiven(c, "model", flags.Model), Effort: ifGiven(c, "effort", flags.Effort),
			Models: flags.Models, Efforts: flags.Efforts,
		}
		if scope.Channel == "" {
			return c.named(do(c, api.SetMine, in))
		}
		return c.named(do(c, api.SetChannel, engine.SetChannelDefaults{ChannelName: scope, SetDefaults: in, Project: ifGiven(c, "project", project)}))
	}, showScope)
	cmd.Flags().StringVar(&flags.Agent, "agent", "", "the `AGENT` that runs when a message names none")
	cmd.Flags().StringVar(&flags.Model, "model", "", "one `PROVIDER/MODEL` for every agent")
	wordFlag(cmd, &flags.Effort, "effort", "how hard the model thinks; lower is faster", session.Efforts()...)
	cmd.Flags().StringVar(&project, "project", "", "bind a Slack channel to this `PROJECT`")
	agent := new(string)
	cmd.Flags().Var(byAgent{agent, &flags.Models}, "models.AGENT", "the `PROVIDER/MODEL` for one agent, as in --models.coding")
	cmd.Flags().Var(byAgent{agent, &flags.Efforts}, "efforts.AGENT", "the `EFFORT` for one agent, as in --efforts.coding")
	// Only the engine knows the agents' names. pflag normalises a flag's name just before it sets the value.
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if kind, of, found := strings.Cut(name, "."); found && of != "AGENT" && (kind == "models" || kind == "efforts") {
			*agent, name = of, kind+".AGENT"
		}
		return pflag.NormalizedName(name)
	})
	return scoped(cmd, &channel)
}

// byAgent is the value of every flag such as --models.coding. agent is the last part of the flag that is being read.
type byAgent struct {
	agent *string
	into  *map[string]string
}

func (byAgent) String() string { return "" }
func (byAgent) Type() string   { return "string" }

func (b byAgent) Set(value string) error {
	if *b.agent == "" {
		return errors.New("put an agent's name after the dot, as in --models.coding")
	}
	if *b.into == nil {
		*b.into = map[string]string{}
	}
	(*b.into)[*b.agent], *b.agent = value, ""
	return nil
}

func instructions() *cobra.Command {
	type advice struct {
		Instructions string `json:"instructions"`
	}
	var channel string
	return scoped(command("instructions SCOPE [TEXT]", `Set advice for the agent's system prompt; without TEXT show it, and with "" clear it`, func(c *call) (advice, error) {
		var stored defaults.Overrides
		scope, err := c.scope(channel)
		switch {
		case err != nil:
		case len(c.args) == 1:
			var shown engine.ConfigInForce
			shown, err = do(c, api.ShowConfig, engine.ShowConfig{Channel: scope.Channel})
			if stored = shown.OfChannel; scope.Channel == "" {
				stored = shown.Mine
			}
		case scope.Channel == "":
			stored, err = do(c, api.InstructMine, engine.SetInstructions{Text: c.args[1]})
		default:
			stored, err = do(c, api.InstructChannel, engine.SetChannelInstructions{ChannelName: scope, SetInstructions: engine.SetInstructions{Text: c.args[1]}})
		}
		return advice{stored.Instructions}, err
	}, func(p *printer, a advice) { p.block("", a.Instructions+only(a.Instructions == "", "No instructions.")) }), &channel)
}

func clearConfig() *cobra.Command {
	var channel string
	return scoped(command("clear SCOPE", "Drop the defaults and instructions, so that the next layer shows through", func(c *call) (shownScope, error) {
		scope, err := c.scope(channel)
		switch {
		case err != nil:
			return shownScope{}, err
		case scope.Channel == "":
			return c.named(do(c, api.ClearMine, engine.None{}))
		}
		return c.named(do(c, api.ClearChannel, scope))
	}, showScope), &channel)
}

// shownScope is a scope, with the name of its project for people.
type shownScope struct {
	defaults.Overrides
	project string
}

// named leaves the project's id for somebody who may not read its name.
func (c *call) named(s defaults.Overrides, err error) (shownScope, error) {
	shown := shownScope{s, s.ProjectID}
	if err == nil && s.ProjectID != "" {
		if p, err := c.project(s.ProjectID); err == nil {
			shown.project = p.Name
		}
	}
	return shown, err
}

func showScope(p *printer, s shownScope) {
	fields := []field{
		{"Agent", s.Agent}, {"Model", s.Model}, {"Models", perAgent(s.Models)}, {"Effort", s.Effort}, {"Efforts", perAgent(s.Efforts)},
		{"Instructions", s.Instructions}, {"Bound to project", s.project},
	}
	if !slices.ContainsFunc(fields, func(f field) bool { return f.value != "" }) {
		p.line("Nothing is set here. `switchboard config show` shows what is inherited.")
	}
	p.fields(fields...)
}

func perAgent(values map[string]string) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		lines = append(lines, name+": "+values[name])
	}
	return strings.Join(lines, "\n")
}

func sourced(s defaults.Sourced) string { return s.Value + " (" + string(s.Source) + ")" }

func showInForce(p *printer, f engine.ConfigInForce) {
	var providers, restricted, grants []string
	for _, provider := range f.Providers {
		providers = append(providers, joined(". ", provider.Name+only(provider.Type != config.TypeAnthropic, " ("+string(provider.Type)+")"), provider.Problem))
	}
	for _, r := range f.Restrictions {
		restricted = append(restricted, r.Kind+" "+r.Name+": "+only(len(r.Allowed) == 0, "nobody")+strings.Join(r.Allowed, ", ")+only(!r.You, " (not you)"))
	}
	for _, g := range f.Grants {
		grants = append(grants, g.Who+": "+strings.Join(words(g.Grants), ", "))
	}
	p.fields(
		field{"Agent", sourced(f.Agent)}, field{"Model", sourced(f.Model)}, field{"Effort", sourced(f.Effort)}, field{"Would be refused", f.Refusal},
		field{"For", f.Who + only(f.Channel != "", " in "+f.Channel) + only(f.Project != f.Channel && f.Project != "", ", which works in "+f.Project)},
		field{"Your instructions", f.Mine.Instructions}, field{"The channel's", f.OfChannel.Instructions},
		field{"Providers", strings.Join(providers, "\n")},
		field{"Restricted", strings.Join(restricted, "\n") + only(restricted == nil, "nothing")}, field{"Grants", strings.Join(grants, "\n")},
		field{"File", only(!p.chat, f.Path+only(!f.Exists, " (not there; `switchboard config example` prints one)"))},
	)
	p.gap()
	table(p, f.Agents, "", "AGENT,MODEL,EFFORT,DOES", func(a engine.AgentInForce) []string {
		return []string{a.Name, sourced(a.Model), sourced(a.Effort), a.Description}
	})
}
