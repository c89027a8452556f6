package api

import (
	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// Macros and their runs. A macro is made, changed, paused and deleted as the trigger that it is.
var (
	ListMacros = query("macros.list", "Lists macros.",
		(*engine.Engine).Macros, feed.Triggers, feed.Events, feed.Checks, feed.Sessions, feed.Servers)
	GetMacro = query("macros.get", "Returns one macro.",
		(*engine.Engine).Macro, feed.Triggers)
	ApproveMacro = save("macros.approve", "Lets a macro's commands run.",
		op.Manage, (*engine.Engine).ApproveMacro)
	RunMacro = act("macros.run", "Runs a macro by hand.",
		(*engine.Engine).RunMacro)
	TestMacro = act("macros.test", "Says what a macro would do. It reads resources and changes nothing.",
		(*engine.Engine).TestMacro)
	ListMacroRuns = query("macros.runs", "Lists the runs of macros.",
		(*engine.Engine).MacroRuns, feed.Macros, feed.Triggers)
	GetMacroRun = private("macros.record", "Returns a macro's run with what each step did and gave.",
		(*engine.Engine).MacroRun, feed.Macros)
	StopMacroRun = save("macros.stop", "Stops a macro's run.",
		op.Manage, (*engine.Engine).StopMacroRun)
)
