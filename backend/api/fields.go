package api

// FieldDocs describes, for the MCP tools and the OpenAPI document, the input fields whose names do not say
// enough. Its keys are op.FieldKey's.
func FieldDocs() map[string]string {
	const (
		project  = "A project's id or name."
		projects = project + " Leave it out for all projects."
		session  = "A session's id, its title or the start of its id."
	)
	return map[string]string{
		"engine.Ref.ID":                "An id, a unique name or the start of an id.",
		"store.Page.Limit":             "The most records to return, up to 10,000. The default is 100.",
		"store.Page.Before":            "The id of the last record of the previous page.",
		"store.Window.Limit":           "The most messages to return. The default is 100.",
		"store.Window.Before":          "Read the messages before the one with this seq.",
		"store.Window.After":           "Read the messages after the one with this seq, or from the first with -1.",
		"store.Window.ChangedSince":    "Read the messages written or changed after this rev.",
		"engine.ListTriggers.Project":  projects,
		"engine.ListRuns.Project":      projects,
		"engine.ListSessions.Project":  projects,
		"engine.ListSessions.States":   "List only the sessions in one of these states.",
		"engine.ListSessions.Archived": "List the archived sessions instead of the others.",
		"engine.ListEvents.Trigger":    "A trigger's id or name. Leave it out for all triggers.",
		"engine.Search.Query":          "Words that must all be in a title or in one message.",
		"engine.Search.Limit":          "The most sessions to return. The default is 100.",
		"engine.ReadMessages.ID":       session,
		"engine.ReadMessage.ID":        session,
		"engine.ReadMessage.Seq":       "The seq of the clipped message.",
		"engine.ReadPatch.ID":          session,
		"engine.ReadPatch.Path":        "The file's path in the repository, as in the list of changes.",
		"engine.ReadPatch.OldPath":     "The former path of a file that was renamed.",
		"engine.StartSession.Project":  project,
		"engine.StartSession.Force":    "Start it although the focus limit has been reached. This needs the manage grant.",
		"engine.StartSession.Queue":    "Let it wait if the focus limit has been reached.",
		"engine.Answer.Request":        "The request's id. Leave it out for the session's oldest.",
		"engine.CreateTrigger.Project": project,
		"trigger.Draft.Prompt":         "What the agent is told. The event is added after it, as data.",
		"trigger.Draft.Rules":          "What may run without asking. Adding one needs the manage grant.",
		"trigger.Draft.AtOnce":         "How many of its starts may be at work together.",
		"trigger.Draft.MayWait":        "How many events may wait for a turn.",
		"source.Filter.Kind":           "The source. Set the one field beside this that has the same name.",
		"source.CIFilter.Branch":       "Leave it out for the repository's default branch.",
		"source.CIFilter.Workflows":    "Names or file names of workflows. Leave it out for all.",
		"source.IssuesFilter.Assignee": "A login, or me for the account that gh is signed in with.",
		"source.IssuesFilter.Anyone":   "Also start on the issues of people who are not collaborators.",
	}
}
