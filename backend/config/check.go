package config

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"switchboard/backend/fault"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/session"
)

// MaxInstructions is the most characters that one scope's instructions may have.
const MaxInstructions = 4000

// at makes err, if there is one, a fault of the field at a path.
func at(err error, path ...string) error {
	if err == nil {
		return nil
	}
	return fault.Field(strings.Join(path, "."), "%s", err)
}

// each returns the first fault among a map's entries, by name, with its path made whole.
func each[V any](path string, m map[string]V, check func(string, V) error) error {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		if err := check(name, m[name]); err != nil {
			return at(err, strings.TrimSuffix(path+"."+name+"."+fault.From(err).Field, "."))
		}
	}
	return nil
}

// CheckModel refuses what is not a model's name, or is of a provider that the file does not have.
func (f *File) CheckModel(model string) error {
	_, err := f.Provider(model)
	return cmp.Or(session.Choices{Model: model}.Validate(), err)
}

func (f *File) checkAgentName(name string) error {
	_, err := f.Agent(cmp.Or(name, Coding))
	return err
}

func checkEffort(effort string) error { return session.Choices{Effort: effort}.Validate() }

// CheckChoices refuses an agent, a provider or an effort that there is not.
func (f *File) CheckChoices(c session.Choices) error {
	return cmp.Or(f.checkAgentName(c.Agent), f.CheckModel(c.Model), checkEffort(c.Effort))
}

// CheckLayer is CheckChoices for all that a layer holds.
func (f *File) CheckLayer(l Layer) error {
	return cmp.Or(
		at(f.checkAgentName(l.Agent), "agent"), at(f.CheckModel(l.Model), "model"), at(checkEffort(l.Effort), "effort"),
		each("models", l.Models, func(name, model string) error { return at(cmp.Or(f.checkAgentName(name), f.CheckModel(model))) }),
		each("efforts", l.Efforts, func(name, effort string) error { return at(cmp.Or(f.checkAgentName(name), checkEffort(effort))) }),
	)
}

// CheckInstructions refuses text that would crowd the system prompt.
func CheckInstructions(text string) error {
	if n := utf8.RuneCountInString(text); n > MaxInstructions {
		return fault.Field("instructions", "The instructions have %d characters, and the limit is %d. Put the rest in the repository's CLAUDE.md.", n, MaxInstructions)
	}
	if strings.ContainsRune(text, 0) {
		return fault.Field("instructions", "The instructions hold a NUL character. Give plain text.")
	}
	return nil
}

func (f *File) check() error {
	return cmp.Or(
		each("providers", f.Providers, checkProvider),
		each("agents", f.Agents, f.checkAgent),
		each("", map[string]Layer{"defaults": f.Defaults}, func(_ string, l Layer) error { return f.CheckLayer(l) }),
		each("restrictions.agents", f.Restrictions.Agents, restricted(f.checkAgentName)),
		each("restrictions.models", f.Restrictions.Models, restricted(f.CheckModel)),
		each("restrictions.repos", f.Restrictions.Repos, restricted(checkRepo)),
		each("grants", f.Grants, checkGrants),
	)
}

const lowerAndDigits = "abcdefghijklmnopqrstuvwxyz0123456789"

func checkName(name string) error {
	if name == "" || len(name) > 40 || strings.Trim(name, lowerAndDigits+"-_") != "" || strings.ContainsAny(name[:1], "-_") {
		return fault.Field("", "%q cannot be a name. Use up to 40 lower-case letters, digits and dashes.", short(name))
	}
	return nil
}

func checkProvider(name string, p Provider) error {
	address, err := url.Parse(p.BaseURL)
	isAddress := err == nil && address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
	switch {
	case (name == Anthropic) != (p.Type == TypeAnthropic) && p.Type != "":
		return fault.Field("type", "Only the provider named anthropic has the type anthropic. Rename this one, or change its type.")
	case name == Anthropic && (p.BaseURL != "" || len(p.Command) > 0):
		return fault.Field("", "anthropic runs on claude, with claude's own address. Remove baseUrl and command, and set ANTHROPIC_BASE_URL if you need another.")
	case name == Anthropic && p.APIKeyEnv != "" && p.APIKeyEnv != "ANTHROPIC_API_KEY":
		return fault.Field("apiKeyEnv", "claude uses its own login, or ANTHROPIC_API_KEY. Name that variable, or remove this line.")
	case name == Anthropic:
	case p.Type == TypeCompatible && len(p.Command) > 0:
		return fault.Field("command", "An openai-compatible provider has no command. Remove it, or use the type acp.")
	case p.Type == TypeCompatible && !isAddress:
		return fault.Field("baseUrl", "Give the API's address as baseUrl, such as https://openrouter.ai/api/v1.")
	case p.Type == TypeCompatible && address.User != nil:
		return fault.Field("baseUrl", "The address has a password in it. Put the key in an environment variable, and name that as apiKeyEnv.")
	case p.Type != TypeCompatible && (len(p.Command) == 0 || p.Command[0] == "" || p.BaseURL != ""):
		return fault.Field("", "Give either `type: openai-compatible` and a baseUrl, or the command of an ACP agent, such as [gemini, --acp].")
	}
	// The value is not quoted, because it is often the key itself.
	if strings.Trim(p.APIKeyEnv, strings.ToUpper(lowerAndDigits)+"_") != "" {
		return fault.Field("apiKeyEnv", "This must be the name of an environment variable, in capitals, such as OPENROUTER_API_KEY. The key itself does not belong in this file.")
	}
	for _, model := range p.Models {
		if err := (session.Choices{Model: model}).Validate(); err != nil {
			return at(err, "models")
		}
	}
	return checkName(name)
}

func (f *File) checkAgent(name string, a Agent) error {
	switch {
	case name == Coding || name == Review || name == Ship:
		return fault.Field("", "%s is built in. Give yours another name, or set this one's model under defaults.models.", name)
	case a.Pipeline != "" && (a.ReadOnly || a.PullRequest):
		return fault.Field("pipeline", "A pipeline's steps say what is read-only, and it works on a branch of its own. Remove readOnly and pullRequest.")
	}
	return cmp.Or(checkName(name), at(f.CheckModel(a.Model), "model"), at(checkEffort(a.Effort), "effort"), CheckInstructions(a.Instructions))
}

func checkRepo(name string) error {
	if owner, repo, _ := strings.Cut(name, "/"); owner == "" || repo == "" || strings.ContainsAny(repo, "/ ") || strings.HasSuffix(repo, ".git") {
		return fault.Field("", "%q is not a repository. Write OWNER/REPO.", short(name))
	}
	return nil
}

// restricted refuses an entry that could match nothing, since its author believes that it guards something.
func restricted(checkExact func(string) error) func(string, []string) error {
	return func(name string, allowed []string) error {
		for _, who := range allowed {
			if !slices.Contains([]string{"*", string(principal.User), string(principal.Trigger), string(principal.Agent)}, who) && !isOutsider(who) {
				return fault.Field("", "There is no principal %q. Use user, trigger, agent, token:NAME, slack:ID, token:*, slack:* or *.", short(who))
			}
		}
		if strings.Contains(name, "*") {
			return nil
		}
		return at(checkExact(name))
	}
}

func isOutsider(who string) bool {
	kind, name, _ := strings.Cut(who, ":")
	return (kind == "token" || kind == "slack") && name != "" && name == strings.TrimSpace(name)
}

func checkGrants(who string, grants []op.Grant) error {
	switch {
	case who == string(principal.Agent):
		if slices.ContainsFunc(grants, func(g op.Grant) bool { return g != op.ConfigWrite && g != op.RepoWrite }) {
			return fault.Field("", "An agent can be given only %s and %s. Remove the rest.", op.ConfigWrite, op.RepoWrite)
		}
	case !isOutsider(who) || strings.Contains(who, "*"):
		return fault.Field("", "%q cannot be given grants. Use agent, token:NAME or slack:ID; you hold them all already.", short(who))
	}
	return nil
}
