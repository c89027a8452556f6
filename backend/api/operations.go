package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// The app as a whole.
var (
	Status = query("app.status", "Says what the running engine is doing.",
		(*engine.Engine).Status, feed.Sessions, feed.Triggers, feed.Events, feed.Projects, feed.Holds)
	Doctor = view("app.doctor", "Checks git, gh, claude, the providers, the data folder and every project.",
		(*engine.Engine).Doctor, feed.Projects, feed.Holds)
	Sidebar = view("app.sidebar", "Lists every project with its unfinished and newest sessions.",
		(*engine.Engine).Sidebar, feed.Projects, feed.Sessions)
	Upcoming = view("app.upcoming", "Lists what is queued, what is scheduled for the next 7 days, and every trigger.",
		(*engine.Engine).Upcoming, feed.Sessions, feed.Triggers, feed.Events, feed.Checks, feed.Projects)
	Viewing = act("app.viewing", "Says which session the user is looking at, which then makes no notification.",
		(*engine.Engine).Viewing)
	TestNotification = save("settings.notify", "Shows a notification as the settings have it for one kind.",
		op.Manage, (*engine.Engine).TestNotification)
	GetSettings = view("settings.get", "Returns the app's settings.",
		(*engine.Engine).Settings, feed.Settings)
	UpdateSettings = save("settings.update", "Replaces the app's settings.",
		op.Manage, (*engine.Engine).UpdateSettings)
	ListProfiles = view("profiles.list", "Lists the Claude profiles.",
		(*engine.Engine).Profiles, feed.Settings)
	AddProfile = save("profiles.add", "Names a Claude configuration folder.",
		op.Manage, (*engine.Engine).AddProfile)
	RemoveProfile = save("profiles.remove", "Forgets a profile that nothing uses.",
		op.Manage, (*engine.Engine).RemoveProfile)
	InspectProfile = view("profiles.inspect", "Asks claude for its version, its login and its models.",
		(*engine.Engine).InspectProfile, feed.Settings, feed.Holds)
)

// Projects, and what they may run.
var (
	AddProject = save("projects.add", "Adds a git checkout.",
		op.Manage, (*engine.Engine).AddProject)
	ListProjects = query("projects.list", "Lists projects: the git checkouts that agents work in.",
		(*engine.Engine).Projects, feed.Projects)
	GetProject = view("projects.get", "Returns one project.",
		(*engine.Engine).Project, feed.Projects)
	UpdateProject = save("projects.update", "Changes a project's name, defaults or commands.",
		op.Manage, (*engine.Engine).UpdateProject)
	RemoveProject = save("projects.remove", "Forgets a project with its triggers and sessions. Its folder and branches stay.",
		op.Manage, (*engine.Engine).RemoveProject)
	RepoFacts = view("projects.facts", "Asks GitHub about a project's repository.",
		(*engine.Engine).RepoFacts, feed.Projects)
	ReviewContent = private("approvals.review", "Shows what a repository's agent settings and git hooks would run.",
		(*engine.Engine).ReviewContent, feed.Approvals)
	Approve = save("approvals.approve", "Allows the content that was shown to run.",
		op.Manage, (*engine.Engine).Approve)
	Revoke = save("approvals.revoke", "Withdraws a project's approvals.",
		op.Manage, (*engine.Engine).Revoke)
)

// Triggers and their events.
var (
	CreateTrigger = save("triggers.create", "Makes a trigger of any kind. One from anyone but the user is off until the user turns it on.",
		op.Propose, (*engine.Engine).CreateTrigger)
	PreviewSchedule = view("triggers.preview", "Names a schedule and gives its next three times.",
		(*engine.Engine).PreviewSchedule)
	ListTriggers = view("triggers.list", "Lists triggers.",
		(*engine.Engine).Triggers, feed.Triggers, feed.Checks, feed.Events, feed.Sessions)
	GetTrigger = query("triggers.get", "Returns one trigger.",
		(*engine.Engine).Trigger, feed.Triggers, feed.Checks, feed.Events, feed.Sessions)
	UpdateTrigger = save("triggers.update", "Changes a trigger.",
		op.Manage, (*engine.Engine).UpdateTrigger)
	PauseTrigger = save("triggers.pause", "Turns a trigger off.",
		op.Propose, (*engine.Engine).PauseTrigger)
	ResumeTrigger = save("triggers.resume", "Turns a trigger on, marking what is there as seen.",
		op.Manage, (*engine.Engine).ResumeTrigger)
	DeleteTrigger = save("triggers.delete", "Deletes a trigger. Its sessions go on.",
		op.Manage, (*engine.Engine).DeleteTrigger)
	RestoreTrigger = save("triggers.restore", "Undoes the deletion of a trigger.",
		op.Manage, (*engine.Engine).RestoreTrigger)
	CheckTrigger = act("triggers.check", "Checks a trigger now.",
		(*engine.Engine).CheckTrigger)
	ListEvents = query("events.list", "Lists one trigger's events, or all, with what each started or why it was skipped.",
		(*engine.Engine).Events, feed.Events, feed.Sessions)
	StartEvent = act("events.start", "Starts an event that waits or was skipped. Under a hold it joins the queue.",
		(*engine.Engine).StartEvent)
)

// Sessions and the queue.
var (
	StartSession = work("sessions.start", "Starts a session by hand.",
		op.Start, guarded(plainStart, (*engine.Engine).StartSession))
	ListSessions = query("sessions.list", "Lists sessions, newest first, with their states.",
		(*engine.Engine).Sessions, feed.Sessions)
	GetSession = query("sessions.get", "Returns one session with the requests that wait.",
		(*engine.Engine).Session, feed.Sessions)
	SearchSessions = query("sessions.search", "Searches the titles and conversations of all sessions.",
		(*engine.Engine).SearchSessions)
	ReadMessages = query("sessions.messages", "Reads a run of a session's conversation: by default its newest messages.",
		(*engine.Engine).Messages, feed.Messages)
	ReadMessage = query("sessions.message", "Returns the whole of a clipped message.",
		(*engine.Engine).Message)
	SendMessage = work("sessions.send", "Sends a follow-up.",
		op.Start, (*engine.Engine).Send)
	Answer = work("sessions.answer", "Answers a permission request, a question or a plan.",
		op.Answer, guarded(plainAnswer, (*engine.Engine).Answer))
	UpdateSession = save("sessions.update", "Changes a session's title, mode, model, effort or rules.",
		op.Manage, (*engine.Engine).UpdateSession)
	StopSession = save("sessions.stop", "Stops a session and ends its processes, or takes it out of the queue.",
		op.Start, (*engine.Engine).StopSession)
	RetrySession = work("sessions.retry", "Lets a failed or stopped session carry on.",
		op.Start, (*engine.Engine).RetrySession)
	ArchiveSession = save("sessions.archive", "Stops a session, saves and removes its worktree, and moves it to the archive.",
		op.Manage, (*engine.Engine).ArchiveSession)
	DeleteSession = save("sessions.delete", "Stops a session, saves and removes its worktree, and deletes it.",
		op.Manage, (*engine.Engine).DeleteSession)
	RestoreSession = save("sessions.restore", "Undoes archiving or deleting, and brings the worktree back.",
		op.Manage, (*engine.Engine).RestoreSession)
	ListQueue = query("queue.list", "Lists the queued sessions in the order in which they will start.",
		(*engine.Engine).Queue, feed.Sessions)
	StartQueued = act("queue.start", "Starts a queued session now, past what holds it.",
		(*engine.Engine).StartQueued)
	MoveInQueue = save("queue.move", "Changes the order of the queue.",
		op.Manage, (*engine.Engine).MoveInQueue)
	RetryHolds = act("queue.retry", "Ends every hold that may have passed, such as after signing in.",
		(*engine.Engine).RetryHolds)
)

// What came of a session.
var (
	ListChanges = query("changes.list", "Lists the files that a session has changed, compared with its base.",
		(*engine.Engine).Changes, feed.Changes)
	ReadPatch = query("changes.patch", "Returns the diff of one file that a session has changed.",
		(*engine.Engine).Patch, feed.Changes)
	Commit = save("changes.commit", "Commits everything in a session's workspace.",
		op.Manage, (*engine.Engine).Commit)
	Push = save("changes.push", "Pushes a session's own branch.",
		op.Manage, (*engine.Engine).Push)
	OpenPullRequest = save("changes.propose", "Commits, pushes and opens a pull request.",
		op.Manage, (*engine.Engine).OpenPullRequest)
	RunCommand = save("changes.run", "Runs one of the project's commands in a session's workspace, and notes the result in the conversation.",
		op.Manage, (*engine.Engine).RunCommand)
	OpenWorkspace = save("changes.open", "Opens a session's workspace in the editor or a terminal.",
		op.Manage, (*engine.Engine).OpenWorkspace)
	ListWorktrees = view("worktrees.list", "Lists worktrees with their sizes.",
		(*engine.Engine).Worktrees, feed.Worktrees, feed.Sessions)
	RemoveWorktree = save("worktrees.remove", "Saves a worktree's work to a ref and removes its folder.",
		op.Manage, (*engine.Engine).RemoveWorktree)
	RestoreWorktree = save("worktrees.restore", "Brings back a removed worktree with its unsaved work.",
		op.Manage, (*engine.Engine).RestoreWorktree)
	CleanWorktrees = save("worktrees.clean", "Saves and removes the worktrees of sessions that ended a while ago.",
		op.Manage, (*engine.Engine).CleanWorktrees)
)
