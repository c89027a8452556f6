package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// Onboarded repositories and their residents. Commands from a caller who is not the user are stored unapproved.
var (
	ListRepos = query("repos.list", "Lists the onboarded repositories, with their state, residents and disk.",
		(*engine.Engine).Repositories, feed.Residents, feed.Projects, feed.Settings)
	GetRepo = query("repos.get", "Returns one onboarded repository, with its residents' logs. It has settled once busy is false.",
		(*engine.Engine).Repository, feed.Residents, feed.Projects, feed.Settings)
	RepoWorkload = query("repos.workload", "Lists the sessions that took their worktree from one resident.",
		(*engine.Engine).Workload, feed.Residents, feed.Worktrees, feed.Sessions)
	OnboardRepo = save("repos.onboard", "Registers a repository, clones it if no project has it, detects its commands and keeps a worktree warm.",
		op.RepoWrite, (*engine.Engine).Onboard)
	ReconfigureRepo = save("repos.reconfigure", "Changes an onboarded repository's commands, ref or count of warm residents.",
		op.RepoWrite, (*engine.Engine).Reconfigure)
	OffboardRepo = save("repos.offboard", "Removes a repository's registration and residents. Its checkout and its sessions' work stay.",
		op.RepoWrite, (*engine.Engine).Offboard)
	RebuildRepo = save("repos.rebuild", "Warms one resident again from scratch.",
		op.RepoWrite, (*engine.Engine).Rebuild)
	TestRepo = work("repos.test", "Runs a repository's approved test command in a warm worktree.",
		op.RepoWrite, (*engine.Engine).TestRepository)
	BuildRepo = work("repos.build", "Runs a repository's approved build command in a warm worktree.",
		op.RepoWrite, (*engine.Engine).BuildRepository)
)
