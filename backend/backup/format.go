// Package backup is the settings file: its format, what may be in one, and the plan for importing one.
// The format has types of its own, so that a change to a record cannot change it. Planning touches
// neither the disk nor the database. A plan starts nothing, approves nothing and removes no session.
package backup

const (
	formatName = "switchboard-settings"
	// version rises with every new key, so that an older Switchboard says "newer" and not "no such key".
	version = 3
	// withInstructions is the first version that has defaults by agent, the user's own, and instructions.
	withInstructions = 3
)

// SectionName names a part of the file that can travel by itself.
type SectionName string

// The sections.
const (
	Settings  SectionName = "settings"
	Profiles  SectionName = "profiles"
	Projects  SectionName = "projects"
	Pipelines SectionName = "pipelines"
	Triggers  SectionName = "triggers"
	Servers   SectionName = "servers"
)

// Values lists every section.
func (SectionName) Values() []SectionName {
	return []SectionName{Settings, Profiles, Projects, Pipelines, Triggers, Servers}
}

// document is the whole file. A section that is nil is not in it, which is not the same as an empty one.
type document struct {
	Format   string         `json:"format"`
	Version  int            `json:"version"`
	Settings *settingsEntry `json:"settings,omitzero"`
	Profiles []profileEntry `json:"profiles,omitzero"`
	Servers  []serverEntry  `json:"servers,omitzero"`
	// Folders says where the projects were that the sections below name.
	Folders   []folderEntry   `json:"folders,omitzero"`
	Projects  []projectEntry  `json:"projects,omitzero"`
	Pipelines []pipelineEntry `json:"pipelines,omitzero"`
	Triggers  []triggerEntry  `json:"triggers,omitzero"`
}

type settingsEntry struct {
	FocusLimit       *int    `json:"focusLimit,omitzero"`
	AutoAtOnce       *int    `json:"autoAtOnce,omitzero"`
	AutoPerDay       *int    `json:"autoPerDay,omitzero"`
	MacrosPerDay     *int    `json:"macrosPerDay,omitzero"`
	DollarsPerDay    *int    `json:"dollarsPerDay,omitzero"`
	MostResidents    *int    `json:"mostResidents,omitzero"`
	CheckSeconds     *int    `json:"checkSeconds,omitzero"`
	BusyCheckSeconds *int    `json:"busyCheckSeconds,omitzero"`
	ParkSeconds      *int    `json:"parkSeconds,omitzero"`
	SilenceSeconds   *int    `json:"silenceSeconds,omitzero"`
	MinFreeMB        *int    `json:"minFreeMb,omitzero"`
	CleanUpDays      *int    `json:"cleanUpDays,omitzero"`
	Editor           *string `json:"editor,omitzero"`
	Terminal         *string `json:"terminal,omitzero"`
	Theme            *string `json:"theme,omitzero"`
	OnClose          *string `json:"onClose,omitzero"`
	NotifyStarted    *string `json:"notifyStarted,omitzero"`
	NotifyNeedsYou   *string `json:"notifyNeedsYou,omitzero"`
	NotifyFinished   *string `json:"notifyFinished,omitzero"`
	NotifyFailed     *string `json:"notifyFailed,omitzero"`
	NotifyTrouble    *string `json:"notifyTrouble,omitzero"`

	Mine mineEntry `json:"mine,omitzero"`
}

// mineEntry is the user's own defaults and instructions.
type mineEntry struct {
	Agent  string `json:"agent,omitzero"`
	Model  string `json:"model,omitzero"`
	Effort string `json:"effort,omitzero"`
	scopeEntry
}

// scopeEntry is what both the user and a project have beside a default agent, model and effort.
type scopeEntry struct {
	Models       map[string]string `json:"models,omitzero"`
	Efforts      map[string]string `json:"efforts,omitzero"`
	Instructions string            `json:"instructions,omitzero"`
}

type profileEntry struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
}

type folderEntry struct {
	Project string `json:"project"`
	Path    string `json:"path,omitzero"`
	// Repository is HOST/OWNER/NAME, never a remote's URL, which can hold a password.
	Repository string `json:"repository,omitzero"`
}

type projectEntry struct {
	Name     string        `json:"name"`
	Defaults choicesEntry  `json:"defaults,omitzero"`
	Commands commandsEntry `json:"commands,omitzero"`
	scopeEntry
}

type choicesEntry struct {
	Workspace string `json:"workspace,omitzero"`
	Profile   string `json:"profile,omitzero"`
	Model     string `json:"model,omitzero"`
	Effort    string `json:"effort,omitzero"`
	Mode      string `json:"mode,omitzero"`
	Agent     string `json:"agent,omitzero"`
}

type commandsEntry struct {
	Install string `json:"install,omitzero"`
	Test    string `json:"test,omitzero"`
	Build   string `json:"build,omitzero"`
}

type pipelineEntry struct {
	Name string `json:"name"`
	// Project is empty for a pipeline that every project can use.
	Project string      `json:"project,omitzero"`
	Steps   []stepEntry `json:"steps"`
}

type stepEntry struct {
	Name           string       `json:"name"`
	Kind           string       `json:"kind"`
	Wait           bool         `json:"wait,omitzero"`
	Prompt         string       `json:"prompt,omitzero"`
	Model          string       `json:"model,omitzero"`
	Effort         string       `json:"effort,omitzero"`
	Mode           string       `json:"mode,omitzero"`
	ReadOnly       bool         `json:"readOnly,omitzero"`
	Command        string       `json:"command,omitzero"`
	TimeoutSeconds int          `json:"timeoutSeconds,omitzero"`
	Review         *reviewEntry `json:"review,omitzero"`
}

type reviewEntry struct {
	BackTo string `json:"backTo,omitzero"`
	// Rounds is always written, so that a review that sends nothing back still shows in a preview.
	Rounds int `json:"rounds"`
}

type runsEntry struct {
	// Pipeline is a name.
	Pipeline string `json:"pipeline"`
	leaveEntry
}

type leaveEntry struct {
	Unattended bool `json:"unattended,omitzero"`
	AutoPush   bool `json:"autoPush,omitzero"`
}

type triggerEntry struct {
	// Project is empty for a macro that has none.
	Project    string           `json:"project,omitzero"`
	Name       string           `json:"name"`
	Filter     filterEntry      `json:"filter"`
	OnlyIf     []conditionEntry `json:"onlyIf,omitempty"`
	Prompt     string           `json:"prompt,omitzero"`
	Choices    choicesEntry     `json:"choices,omitzero"`
	Rules      []string         `json:"rules,omitempty"`
	Runs       *runsEntry       `json:"runs,omitzero"`
	Job        *jobEntry        `json:"job,omitzero"`
	Steps      []macroStepEntry `json:"steps,omitempty"`
	OneProblem bool             `json:"oneProblem,omitzero"`
	Budget     budgetEntry      `json:"budget,omitzero"`
	FollowUps  int              `json:"followUps,omitzero"`
	Writes     writesEntry      `json:"writes,omitzero"`
	AtOnce     *int             `json:"atOnce,omitzero"`
	MayWait    *int             `json:"mayWait,omitzero"`
}

type filterEntry struct {
	Kind     string         `json:"kind"`
	CI       *ciEntry       `json:"ci,omitzero"`
	Issues   *issuesEntry   `json:"issues,omitzero"`
	Card     *cardEntry     `json:"card,omitzero"`
	Comment  *commentEntry  `json:"comment,omitzero"`
	MCP      *mcpEntry      `json:"mcp,omitzero"`
	Schedule *scheduleEntry `json:"schedule,omitzero"`
}

type ciEntry struct {
	Branch    string   `json:"branch,omitzero"`
	Workflows []string `json:"workflows,omitempty"`
	Cancelled bool     `json:"cancelled,omitzero"`
	Mine      bool     `json:"mine,omitzero"`
}

type issuesEntry struct {
	Label        string `json:"label,omitzero"`
	Assignee     string `json:"assignee,omitzero"`
	Anyone       bool   `json:"anyone,omitzero"`
	TrustMyLabel bool   `json:"trustMyLabel,omitzero"`
}

type cardEntry struct {
	Board    string `json:"board,omitzero"`
	Status   string `json:"status,omitzero"`
	StatusID string `json:"statusId,omitzero"`
	Label    string `json:"label,omitzero"`
	Mine     bool   `json:"mine,omitzero"`
	Anyone   bool   `json:"anyone,omitzero"`
}

type commentEntry struct {
	Name   string `json:"-"`
	Mine   bool   `json:"mine,omitzero"`
	Anyone bool   `json:"anyone,omitzero"`
}

type mcpEntry struct {
	Server       string `json:"server"`
	Resource     string `json:"resource"`
	Expression   string `json:"expression,omitzero"`
	EverySeconds int    `json:"everySeconds,omitzero"`
}

type conditionEntry struct {
	Server     string `json:"server,omitzero"`
	Resource   string `json:"resource,omitzero"`
	Expression string `json:"expression"`
}

type jobEntry struct {
	SessionLabel string `json:"sessionLabel,omitzero"`
}

type budgetEntry struct {
	SessionUSD     float64 `json:"sessionUsd,omitzero"`
	SessionMinutes int     `json:"sessionMinutes,omitzero"`
	DayUSD         float64 `json:"dayUsd,omitzero"`
}

type scheduleEntry struct {
	Repeat string `json:"repeat"`
	Zone   string `json:"zone,omitzero"`
	Date   string `json:"date,omitzero"`
	Time   string `json:"time,omitzero"`
	Days   []int  `json:"days,omitempty"`
	Day    int    `json:"day,omitzero"`
	Cron   string `json:"cron,omitzero"`
}

type writesEntry struct {
	StateLabels bool        `json:"stateLabels,omitzero"`
	Labels      labelsEntry `json:"labels,omitzero"`
	Assign      bool        `json:"assign,omitzero"`
}

type labelsEntry struct {
	Working    string `json:"working,omitzero"`
	NeedsInput string `json:"needsInput,omitzero"`
	PROpen     string `json:"prOpen,omitzero"`
	Failed     string `json:"failed,omitzero"`
}
