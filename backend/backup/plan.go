package backup

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/trigger"
)

// Plan is what to store for an import, and what to show before.
type Plan struct {
	Preview ImportPreview

	// Settings is nil if they stay as they are.
	Settings       *config.Settings
	SaveProfiles   []session.Profile
	RemoveProfiles []session.Profile
	// SaveProjects and SaveTriggers have no id for what is new.
	SaveProjects   []project.Project
	RemoveProjects []project.Project
	SaveTriggers   []PlannedTrigger
	RemoveTriggers []trigger.Trigger

	SaveServers   []mcp.Definition
	RemoveServers []mcp.Server

	SavePipelines   []PlannedPipeline
	RemovePipelines []pipeline.Pipeline
	// PauseTriggers would otherwise go on with steps that came from the file.
	PauseTriggers []trigger.Trigger

	// Mine is nil if the user's own defaults stay as they are. SaveScopes has the projects' by folder.
	Mine       *defaults.Overrides
	SaveScopes map[string]defaults.Overrides
	// PauseInstructed would otherwise go on with instructions that came from the file.
	PauseInstructed []trigger.Trigger
}

type planner struct {
	Plan
	File
	here     Here
	disk     Disk
	options  ImportOptions
	sections []SectionName

	// places has the file's projects as they are here, and profiles every profile that there will be, by key.
	places    map[string]project.Project
	profiles  map[string]session.Profile
	servers   map[string]mcp.Definition
	usedNames names
	// usedProfiles has those that something will still run with, and staying the triggers that stay as they are.
	usedProfiles names
	staying      []trigger.Trigger

	// pipelines has every pipeline that there will be, and usedPipelines those that the file names, by pipeline.Key.
	pipelines     map[string]pipeline.Pipeline
	usedPipelines names
	named         func(trigger.Draft) trigger.Draft
}

// Plan works out what importing the file would do.
func (f File) Plan(here Here, disk Disk, options ImportOptions) (_ Plan, err error) {
	p := &planner{
		File: f, here: here, disk: disk, options: options,
		places: map[string]project.Project{}, profiles: map[string]session.Profile{}, usedNames: names{}, usedProfiles: names{},
		pipelines: map[string]pipeline.Pipeline{}, usedPipelines: names{}, named: here.naming(), servers: map[string]mcp.Definition{},
	}
	p.SaveScopes = map[string]defaults.Overrides{}
	p.Preview.InFile = f.sections()
	if p.sections, err = pick(options.Sections, p.Preview.InFile); err != nil {
		return Plan{}, err
	}
	for _, name := range Settings.Values() {
		p.Preview.Sections = append(p.Preview.Sections, SectionChanges{Name: name})
	}
	for _, own := range here.Projects {
		p.usedNames[key(own.Name)] = true
	}
	p.planSettings()
	for _, step := range []func() error{p.planProfiles, p.planServers, p.findFolders, p.planPipelines, p.planTriggers, p.planProjects} {
		if err := step(); err != nil {
			return Plan{}, err
		}
	}
	p.planMine()
	p.dropPipelines()
	p.dropProjects()
	p.dropProfiles()
	p.dropServers()
	p.Preview.Sections = slices.DeleteFunc(p.Preview.Sections, func(s SectionChanges) bool { return !p.has(s.Name) && len(s.Changes) == 0 })
	p.Preview.Digest = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", p.Preview)))
	return p.Plan, nil
}

func (p *planner) has(section SectionName) bool { return slices.Contains(p.sections, section) }

func (p *planner) replaces(section SectionName) bool { return p.options.Replace && p.has(section) }

func (p *planner) warn(format string, args ...any) {
	p.Preview.Warnings = append(p.Preview.Warnings, fmt.Sprintf(format, args...))
}

// show adds a change to the preview, and reports whether it is one.
func (p *planner) show(name SectionName, change Change) bool {
	section := &p.Preview.Sections[slices.Index(name.Values(), name)]
	if change.Action == Changed && len(change.Fields) == 0 {
		section.Unchanged++
		return false
	}
	if change.Action != Kept {
		p.Preview.Changes++
	}
	if slices.ContainsFunc(change.Fields, func(f FieldChange) bool { return hasHidden(f.To) }) {
		p.warn("A credential was left out of %s. Type it again where it says %s.", change.Name, hidden)
	}
	section.Changes = append(section.Changes, change)
	return true
}

func (p *planner) planSettings() {
	if !p.has(Settings) {
		return
	}
	was, base := p.here.Settings, p.here.Settings
	if p.options.Replace {
		base = config.Defaults()
	}
	now := p.doc.Settings.over(base)
	now.Editor, now.Terminal = p.program("editor", was.Editor, now.Editor), p.program("terminal", was.Terminal, now.Terminal)
	if now.AutoAtOnce > was.AutoAtOnce {
		p.warn("The cap on automatic sessions at once rises from %d to %d.", was.AutoAtOnce, now.AutoAtOnce)
	}
	if now.AutoPerDay > was.AutoPerDay {
		p.warn("The cap on automatic starts a day rises from %d to %d.", was.AutoPerDay, now.AutoPerDay)
	}
	if now.MacrosPerDay > was.MacrosPerDay {
		p.warn("The cap on automatic macro runs a day rises from %d to %d.", was.MacrosPerDay, now.MacrosPerDay)
	}
	if was.DollarsPerDay > 0 && (now.DollarsPerDay == 0 || now.DollarsPerDay > was.DollarsPerDay) {
		p.warn("The cap of $%d a day is raised or turned off.", was.DollarsPerDay)
	}
	switch {
	case was.FocusLimit > 0 && now.FocusLimit == 0:
		p.warn("The focus limit of %d is turned off.", was.FocusLimit)
	case was.FocusLimit > 0 && now.FocusLimit > was.FocusLimit:
		p.warn("The focus limit rises from %d to %d.", was.FocusLimit, now.FocusLimit)
	}
	if p.show(Settings, Change{Action: Changed, Name: "App settings", Fields: differences(settingsOf(was), settingsOf(now))}) {
		p.Settings = &now
	}
}

// program returns the line to set: the file's only if the user allows exactly that.
func (p *planner) program(setting, was, offered string) string {
	if offered = reveal(offered, was); offered == "" {
		return ""
	}
	if offered == strings.TrimSpace(was) {
		return was
	}
	allowed := slices.Contains(p.options.Programs, offered)
	p.Preview.Programs = append(p.Preview.Programs, OfferedProgram{setting, offered, allowed})
	if allowed {
		return offered
	}
	return was
}

func (p *planner) planProfiles() error {
	for _, own := range p.here.Profiles {
		p.profiles[key(own.Name)] = own
	}
	if !p.has(Profiles) {
		return nil
	}
	for i, entry := range p.doc.Profiles {
		was, known := p.profiles[key(entry.Name)]
		now := session.Profile{Name: cmp.Or(was.Name, entry.Name), Dir: was.Dir}
		if !known || entry.Dir != was.Dir {
			now.Dir = p.here.local(entry.Dir)
		}
		if now.Dir == "" {
			return p.text.Refuse(item("profiles", i)+".dir", "%q is not a full path on this computer. Write one such as ~/.claude-work.", entry.Dir)
		}
		change := Change{Action: action(known), Name: now.Name, Fields: differences(profileEntry{now.Name, was.Dir}, profileEntry{now.Name, now.Dir})}
		if len(change.Fields) > 0 && !p.disk.IsFolder(now.Dir) {
			change.Note = "The folder is not there yet. Run `claude` once with CLAUDE_CONFIG_DIR set to it, and sign in."
		}
		if !p.show(Profiles, change) {
			continue
		}
		if known {
			p.warn("The profile %s moves from %s to %s. All that uses it runs with that folder's login, settings and hooks.", now.Name, was.Dir, now.Dir)
		} else {
			p.warn("The new profile %s points at %s. All that uses it runs with that folder's login, settings and hooks.", now.Name, now.Dir)
		}
		p.profiles[key(now.Name)], p.SaveProfiles = now, append(p.SaveProfiles, now)
	}
	return nil
}

func action(known bool) ChangeAction {
	if known {
		return Changed
	}
	return Added
}

// useProfile spells a profile as it is stored, since holds go by that name.
func (p *planner) useProfile(field string, choices *session.Choices) error {
	profile, ok := p.profiles[key(choices.Profile)]
	if !ok && choices.Profile != "" {
		return p.text.Refuse(field, "There is no profile %q. Import the profiles too, or add it first.", choices.Profile)
	}
	choices.Profile, p.usedProfiles[key(profile.Name)] = profile.Name, true
	return nil
}

func (p *planner) planProjects() error {
	entries := map[string]int{}
	for i, entry := range p.doc.Projects {
		entries[key(entry.Name)] = i
	}
	for _, match := range p.Preview.Folders {
		was, found := p.places[key(match.Project)]
		i, inFile := entries[key(match.Project)]
		if inFile = inFile && p.has(Projects); !found || !inFile && was.ID != "" {
			p.usedProfiles[key(was.Defaults.Profile)] = true
			continue
		}
		had := p.here.Scopes[was.ID]
		now, scope := was, had
		if inFile {
			now = p.doc.Projects[i].over(was, p.options.Replace)
			scope = p.scopeOver(had, mineEntry{scopeEntry: p.doc.Projects[i].scopeEntry}, Projects)
			if err := p.useProfile(item("projects", i)+".defaults.profile", &now.Defaults); err != nil {
				return err
			}
		}
		change := Change{Action: action(was.ID != ""), Name: now.Name, Fields: differences(projectOf(was, had), projectOf(now, scope))}
		if now.Imported != was.Imported && now.Imported != (project.Commands{}) {
			change.Note = "Imported commands run only after you approve them in the project's settings."
		}
		if !p.show(Projects, change) {
			continue
		}
		p.SaveProjects = append(p.SaveProjects, now)
		scope.Agent, scope.Model, scope.Effort = now.Defaults.Agent, now.Defaults.Model, now.Defaults.Effort
		p.SaveScopes[now.Path] = scope
		// A project that is new has no id yet, and no trigger that stays.
		p.heedScope("The defaults and instructions of "+now.Name, cmp.Or(now.ID, now.Path), had, scope)
		inherited := now.Defaults != was.Defaults || !maps.Equal(scope.Models, had.Models) || !maps.Equal(scope.Efforts, had.Efforts)
		if inherited && now.ID != "" && slices.ContainsFunc(p.staying, func(t trigger.Trigger) bool { return t.ProjectID == now.ID && !t.Paused }) {
			p.warn("The defaults of %s change, and it has triggers that stay on and inherit them.", now.Name)
		}
	}
	return nil
}

// over returns a project with the entry's settings. Merging keeps what the entry leaves unset.
func (e projectEntry) over(was project.Project, replace bool) project.Project {
	now := was
	if replace {
		now.Defaults = session.Choices{}
	}
	now.Defaults = e.Defaults.over(now.Defaults)
	for _, name := range project.Install.Values() {
		own := was.Commands.Line(name)
		if line := reveal(project.Commands(e.Commands).Line(name), own); line != own && (replace || line != "") {
			now.Commands.Set(name, line)
			now.Imported.Set(name, line)
		}
	}
	return now
}

// dropProjects removes the projects that the file does not name, but for those that hold anything else.
func (p *planner) dropProjects() {
	placed := map[string]bool{}
	for _, own := range p.places {
		placed[own.ID] = true
	}
	for _, own := range p.here.Projects {
		change := Change{Action: Kept, Name: own.Name}
		switch {
		case placed[own.ID]:
			continue
		case !p.replaces(Projects) || p.leftOut(own):
		case slices.Contains(p.here.Worked, own.ID):
			change.Note = "It is not in the file, but it has sessions or is onboarded."
		case slices.ContainsFunc(p.staying, func(t trigger.Trigger) bool {
			return t.ProjectID == own.ID || slices.ContainsFunc(t.Steps, func(s macro.Step) bool { return s.Project == own.ID })
		}):
			change.Note = "It is not in the file, but it has triggers."
		case p.hasPipelines(own.ID):
			change.Note = "It is not in the file, but it has pipelines."
		default:
			p.RemoveProjects = append(p.RemoveProjects, own)
			p.show(Projects, Change{Action: Removed, Name: own.Name, Note: "Its folder stays."})
			continue
		}
		if p.usedProfiles[key(own.Defaults.Profile)] = true; change.Note != "" {
			p.show(Projects, change)
		}
	}
}

// leftOut reports whether a project here may be one that the user skips or has yet to place. Replacing leaves it alone.
func (p *planner) leftOut(own project.Project) bool {
	return slices.ContainsFunc(p.Preview.Folders, func(m FolderMatch) bool {
		return m.Path == "" && (key(m.Project) == key(own.Name) || p.here.local(m.Was) == own.Path || own.Repo != "" && strings.EqualFold(m.Repository, repositoryOf(own)))
	})
}

func (p *planner) dropProfiles() {
	for _, name := range p.here.LiveProfiles {
		p.usedProfiles[key(name)] = true
	}
	for _, t := range p.staying {
		p.usedProfiles[key(t.Choices.Profile)] = true
		for _, s := range t.Steps {
			p.usedProfiles[key(s.Choices.Profile)] = true
		}
	}
	for _, own := range p.here.Profiles {
		switch {
		case !p.replaces(Profiles) || slices.ContainsFunc(p.doc.Profiles, func(e profileEntry) bool { return key(e.Name) == key(own.Name) }):
		case p.usedProfiles[key(own.Name)]:
			p.show(Profiles, Change{Action: Kept, Name: own.Name, Note: "It is not in the file, but it is in use."})
		default:
			p.RemoveProfiles = append(p.RemoveProfiles, own)
			p.show(Profiles, Change{Action: Removed, Name: own.Name, Note: "Its folder stays."})
		}
	}
}
