package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/principal"
	"switchboard/backend/session"
)

// Restrictions give, for a name or a pattern with *, the principals who may use what it matches.
type Restrictions struct {
	Agents map[string][]string `json:"agents,omitzero" jsonschema:"By agent: user, trigger, token:NAME, slack:ID, or a pattern with *."`
	Models map[string][]string `json:"models,omitzero" jsonschema:"By provider/model, or a pattern with *."`
	Repos  map[string][]string `json:"repos,omitzero" jsonschema:"By OWNER/REPO, or a pattern with *."`
}

// Restriction is one entry of Restrictions.
type Restriction struct {
	// Kind is agent, model or repository.
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Allowed []string `json:"allowed"`
}

// List returns every entry, agents first.
func (r Restrictions) List() []Restriction {
	return slices.Concat(entries("agent", r.Agents), entries("model", r.Models), entries("repository", r.Repos))
}

func entries(kind string, allowed map[string][]string) (list []Restriction) {
	for _, name := range slices.Sorted(maps.Keys(allowed)) {
		list = append(list, Restriction{kind, name, allowed[name]})
	}
	return list
}

// Admits reports whether a principal is among those allowed.
func (r Restriction) Admits(who principal.Principal) bool {
	return slices.ContainsFunc(r.Allowed, func(pattern string) bool { return matches(pattern, string(who)) })
}

// pattern is the entry's name as uses are spelled. A model without a provider is Claude's, unless * stands for one.
func (r Restriction) pattern() string {
	if r.Kind == "model" && !strings.HasPrefix(r.Name, "*") {
		return FullModel(r.Name)
	}
	return r.Name
}

func (r Restriction) precision() int { return len(strings.ReplaceAll(r.pattern(), "*", "")) }

// Use is what a run is about to use.
type Use struct{ Agent, Model, Repo string }

// Check refuses a use that is restricted to others. Of the entries that match, the most precise decide.
func (r Restrictions) Check(who principal.Principal, use Use) error {
	return cmp.Or(checkUse(who, use.Agent, entries("agent", r.Agents)), checkUse(who, FullModel(use.Model), entries("model", r.Models)), r.CheckRepo(who, use.Repo))
}

// CheckRepo is Check for work that has no agent.
func (r Restrictions) CheckRepo(who principal.Principal, repo string) error {
	return checkUse(who, repo, entries("repository", r.Repos))
}

func checkUse(who principal.Principal, name string, all []Restriction) error {
	matching, most := slices.DeleteFunc(all, func(e Restriction) bool { return !matches(e.pattern(), name) }), 0
	for _, e := range matching {
		most = max(most, e.precision())
	}
	for _, e := range matching {
		if e.precision() == most && !e.Admits(who) {
			return fault.New(fault.Forbidden, "The %s %s is restricted, and %s may not use it. Pick another, or have %[3]s added to %[4]q under restrictions in %[5]s.",
				e.Kind, strings.TrimSpace(name), who, e.Name, FileName)
		}
	}
	return nil
}

// Permit is the gate of every run: its model is of a known provider whose key is there, and nothing that it
// uses is restricted to others.
func (f *File) Permit(who principal.Principal, c session.Choices, repo string) error {
	err := cmp.Or(f.CheckModel(c.Model), f.Restrictions.Check(who, Use{cmp.Or(c.Agent, Coding), c.Model, repo}))
	if provider, _ := SplitModel(c.Model); err == nil && provider != Anthropic {
		return f.MissingKey(provider)
	}
	return err
}

// matches ignores case, and lets * stand for any text. path.Match would stop at a slash, and read the brackets of opus[1m].
func matches(pattern, text string) bool {
	parts, text := strings.Split(strings.ToLower(pattern), "*"), strings.ToLower(text)
	if len(parts) == 1 {
		return parts[0] == text
	}
	text, ok := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, text, ok = strings.Cut(text, part)
		}
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}
