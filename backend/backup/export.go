package backup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/fault"
	"switchboard/backend/mcp"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/trigger"
)

// Here is what this computer has.
type Here struct {
	// Home is the user's folder, which a file spells ~.
	Home     string
	Settings config.Settings
	Profiles []session.Profile
	Projects []project.Project
	// Pipelines includes the built-in ones.
	Pipelines []pipeline.Pipeline
	Triggers  []trigger.Trigger
	Servers   []mcp.Server
	// Mine is the user's own defaults and instructions, and Scopes has those of the projects by id.
	Mine   defaults.Overrides
	Scopes map[string]defaults.Overrides
	// Config is nil while config.yaml is broken.
	Config *config.File
	// Worked has the ids of the projects with a session or a worktree, even an archived or deleted one.
	Worked []string
	// LiveProfiles has the profiles of unfinished sessions.
	LiveProfiles []string
}

// Exported is a settings file.
type Exported struct {
	Text string `json:"text"`
	// Hidden names the places from which a credential was left out.
	Hidden []string `json:"hidden"`
}

// Export writes the sections, or all if none is named, without credentials.
func Export(here Here, sections []SectionName) (Exported, error) {
	sections, err := pick(sections, Settings.Values())
	if err != nil {
		return Exported{}, err
	}
	d := here.document(sections)
	places := d.hideSecrets()
	text, err := d.encode()
	return Exported{text, places}, err
}

// WriteFile saves a settings file. A new one is the user's alone to read, since prompts can be private.
func WriteFile(path, text string) error {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return fault.New(fault.Invalid, "The file cannot be written: %v. Pick another place.", err)
	}
	return nil
}

// Snapshot writes everything with nothing hidden, as the way back from an import.
func Snapshot(here Here) (string, error) { return here.document(Settings.Values()).encode() }

// pick returns those of the sections there are that are wanted, or all of them.
func pick(wanted, there []SectionName) ([]SectionName, error) {
	for _, name := range wanted {
		if !slices.Contains(name.Values(), name) {
			return nil, fault.Field("sections", "There is no section %q. Use settings, profiles, projects, pipelines, triggers or servers.", name)
		}
		if !slices.Contains(there, name) {
			return nil, fault.Field("sections", "The file has no %s section.", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(there), func(name SectionName) bool { return len(wanted) > 0 && !slices.Contains(wanted, name) }), nil
}

func (d document) encode() (string, error) {
	text, err := json.Marshal(d, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return string(text) + "\n", err
}

func (h Here) document(sections []SectionName) document {
	d := document{Format: formatName, Version: version}
	if slices.Contains(sections, Settings) {
		d.Settings = settingsOf(h.Settings)
		d.Settings.Mine = mineOf(h.Mine)
	}
	if slices.Contains(sections, Profiles) {
		d.Profiles = []profileEntry{}
		for _, p := range h.Profiles {
			d.Profiles = append(d.Profiles, profileEntry{p.Name, h.portable(p.Dir)})
		}
	}
	if slices.Contains(sections, Projects) {
		d.Projects = []projectEntry{}
	}
	if slices.Contains(sections, Triggers) {
		d.Triggers = []triggerEntry{}
	}
	if slices.Contains(sections, Servers) {
		d.Servers = append([]serverEntry{}, each(h.Servers, func(s mcp.Server) serverEntry { return serverOf(s.Definition) })...)
	}
	owners := map[string]bool{}
	if slices.Contains(sections, Pipelines) {
		d.Pipelines = []pipelineEntry{}
		for _, p := range h.Pipelines {
			if !p.BuiltIn {
				d.Pipelines, owners[p.ProjectID] = append(d.Pipelines, pipelineOf(h.project(p.ProjectID).Name, p.Definition)), true
			}
		}
	}
	triggers, named := h.triggersByProject(), h.naming()
	for _, t := range h.Triggers {
		for _, s := range t.Steps {
			owners[s.Project] = owners[s.Project] || d.Triggers != nil
		}
		if t.ProjectID == "" && d.Triggers != nil {
			d.Triggers = append(d.Triggers, triggerOf("", named(t.Draft)))
		}
	}
	for _, p := range h.Projects {
		if d.Projects != nil || owners[p.ID] || d.Triggers != nil && len(triggers[p.ID]) > 0 {
			d.Folders = append(d.Folders, folderEntry{p.Name, h.portable(p.Path), repositoryOf(p)})
		}
		if d.Projects != nil {
			d.Projects = append(d.Projects, projectOf(p, h.Scopes[p.ID]))
		}
		for _, t := range triggers[p.ID] {
			if d.Triggers != nil {
				d.Triggers = append(d.Triggers, triggerOf(p.Name, named(t.Draft)))
			}
		}
	}
	return d
}

func (h Here) triggersByProject() map[string][]trigger.Trigger {
	groups := map[string][]trigger.Trigger{}
	for _, t := range h.Triggers {
		groups[t.ProjectID] = append(groups[t.ProjectID], t)
	}
	return groups
}

// portable spells a path so that it holds for another user name and another system.
func (h Here) portable(path string) string {
	if rest, err := filepath.Rel(h.Home, path); err == nil && filepath.IsLocal(rest) {
		return "~/" + filepath.ToSlash(rest)
	}
	return path
}

// local is the inverse of portable. It returns nothing for a path that means nothing here, and for a
// network share, which Windows would sign in to just to look.
func (h Here) local(path string) string {
	slashed := strings.ReplaceAll(path, `\`, "/")
	if rest, ok := strings.CutPrefix(slashed, "~/"); ok {
		path = filepath.Join(h.Home, rest)
	}
	if !filepath.IsAbs(path) || strings.HasPrefix(slashed, "//") {
		return ""
	}
	return filepath.Clean(path)
}
