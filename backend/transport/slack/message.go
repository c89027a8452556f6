package slack

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"switchboard/backend/api"
	"switchboard/backend/chat"
	"switchboard/backend/defaults"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/op"
	"switchboard/backend/project"
	"switchboard/backend/store"
)

// mostButtons is how many projects are offered by name.
const mostButtons = 10

func (t *turn) channel() string { return "slack:" + t.Channel }

// message is a command, a follow-up, the name of a project that was asked for, or a new request.
func (t *turn) message(ctx context.Context) error {
	text, pending := chat.Plain(t.Said.Text), t.thread.Pending
	if t.Said.Files {
		t.say("Files are not passed on, only your text.")
	}
	if ref := strings.TrimRight(strings.TrimPrefix(text, "in "), ":."); pending.User == t.Said.User && ref != "" {
		p, err := t.projectCalled(ref)
		if err == nil {
			return t.start(ctx, pending.Prompt, p.ID)
		}
		if !t.Said.Mention && !strings.Contains(ref, " ") {
			return err
		}
	}
	// In a session's thread only a mention is a command, so that "status" can be said to the agent.
	addressed := t.Said.Mention || t.Said.Direct && t.thread.SessionID == ""
	if addressed {
		if args, ok := t.commands.Read(chat.Words(t.Said.Text)); ok {
			return t.command(ctx, args)
		}
	}
	switch {
	case text == "":
		return nil
	case t.sessionDeleted():
		return fault.New(fault.NotFound, "This thread's session was deleted. Begin a new thread.")
	case t.thread.SessionID != "" && saysStop(text):
		return t.stop(ctx)
	case t.thread.SessionID != "":
		return t.followUp(ctx, text)
	case !addressed:
		return nil
	case saysStop(text):
		return fault.New(fault.Invalid, "There is no session in this thread. Say stop in a session's own thread, or press Stop on its card.")
	}
	// Only a message that says where it is to run takes the place of the one that waits.
	if m, _ := defaults.Read(text); pending.User == t.Said.User && (m.Repo == "" || m.Text == "") {
		return fault.New(fault.Invalid, "Your request still waits for its project. Pick one above, or reply with only its name. For another request, begin a new thread.")
	}
	named, err := t.namedProject(text)
	if err != nil {
		return err
	}
	return t.start(ctx, text, named)
}

// projectCalled does not take the start of an id, as a command does: a reply such as "k" or "no" can be one by chance.
func (t *turn) projectCalled(ref string) (project.Project, error) {
	p, err := t.store.Project(ref)
	byChance := err == nil && ref != p.ID && !strings.EqualFold(ref, p.Name) && strings.HasPrefix(p.ID, strings.ToLower(ref))
	if byChance || fault.Is(err, fault.NotFound) {
		return p, fault.New(fault.NotFound, "There is no project %q. Pick one above, or reply with its name or OWNER/REPO.", ref)
	}
	return p, err
}

// saysStop is true of the word alone, which an agent would read only after the work that it is meant to end.
func saysStop(text string) bool { return strings.EqualFold(strings.TrimRight(text, ".!"), "stop") }

func (t *turn) stop(ctx context.Context) error {
	_, err := api.StopSession.Call(op.AskedAs(ctx, "stopping the session"), t.caller, engine.Ref{ID: t.thread.SessionID})
	return err
}

func (t *turn) command(ctx context.Context, args []string) error {
	if err := t.store.Jot(func(tx *store.Tx) error { return tx.BeginHeard(t.Key) }); err != nil {
		return err
	}
	sessionID := t.thread.SessionID
	if t.sessionDeleted() {
		sessionID = ""
	}
	t.Stage = chat.Begun
	var r engine.Onboarded
	printed := chat.Code(t.shown.publishable(t.commands.Run(ctx, noting{t.caller, &r}, t.channel(), sessionID, args)))
	if t.reply = append(t.reply, printed...); len(printed) == 0 {
		t.say("There is nothing to show.")
	}
	if warming(r) {
		t.Awaits = r.ID
		t.say("I will reply here again when it is " + settled(r) + ", or if it fails.")
	}
	return nil
}

func (t *turn) sessionDeleted() bool {
	_, err := t.store.Session(t.thread.SessionID)
	return t.thread.SessionID != "" && fault.Is(err, fault.NotFound)
}

// noting is a caller that notes a repository which it has onboarded.
type noting struct {
	op.Caller
	repo *engine.Onboarded
}

func (n noting) Call(ctx context.Context, name string, in []byte) ([]byte, error) {
	out, err := n.Caller.Call(ctx, name, in)
	if err == nil && name == "repos.onboard" {
		err = json.Unmarshal(out, n.repo)
	}
	return out, err
}

// namedProject returns the project of the first known repository that a text names, unless that is the channel's own.
func (t *turn) namedProject(text string) (string, error) {
	projects, err := t.store.AllProjects()
	scope, unread := t.store.Scope(store.SlackScope(t.channel()))
	for _, repo := range chat.Repos(text) {
		var id string
		for _, p := range projects {
			if strings.EqualFold(p.Repo, repo) && (id == "" || p.ID == scope.ProjectID) {
				id = p.ID
			}
		}
		if id != "" {
			return id, unread
		}
	}
	return "", errors.Join(err, unread)
}

// start takes only the sender's own words, since their directives are obeyed.
func (t *turn) start(ctx context.Context, prompt, projectID string) error {
	ctx = op.AskedAs(ctx, "starting a session")
	_, err := api.StartSession.Call(ctx, t.caller, engine.StartSession{Project: projectID, Channel: t.channel(), Prompt: prompt, Queue: true})
	if !errors.Is(err, engine.ErrWhichProject) {
		return err
	}
	projects, err := t.store.AllProjects()
	if err != nil {
		return err
	}
	if len(projects) == 0 {
		return fault.New(fault.NotFound, "Switchboard has no project to work in. Add one in the window, or with `repo onboard OWNER/NAME`.")
	}
	t.say("Which project is this for? Pick one, or reply with its name or OWNER/REPO. To settle it for the whole channel, mention me with `config set channel --project NAME`.")
	slices.SortFunc(projects, func(a, b project.Project) int { return strings.Compare(a.Name, b.Name) })
	var buttons []chat.Button
	for _, p := range projects[:min(len(projects), mostButtons)] {
		buttons = append(buttons, chat.Button{Label: p.Name, Click: chat.Click{Deed: chat.WorkIn, Project: p.ID, For: t.Key}})
	}
	t.reply = append(t.reply, chat.Part{Buttons: buttons})
	t.thread.Pending = chat.Pending{Key: t.Key, User: t.Said.User, Prompt: prompt}
	return t.store.Write(func(tx *store.Tx) error { return tx.SaveThread(t.thread) })
}

// followUp answers the question that waits, if the sender may, and otherwise goes to the agent.
func (t *turn) followUp(ctx context.Context, text string) error {
	waiting, err := t.store.WaitingRequests(t.thread.SessionID)
	if err != nil {
		return err
	}
	for _, r := range waiting {
		// A question that the thread has not been shown yet cannot be what the reply is to.
		if given, shown := t.thread.Shown[r.ID]; shown && len(r.Ask.Questions) > 0 && t.mayAnswer(ctx) == nil {
			return t.choose(ctx, r, max(0, slices.Index(given, "")), text)
		}
	}
	ctx = op.AskedAs(ctx, "writing to the agent")
	if _, err = api.SendMessage.Call(ctx, t.caller, engine.SendMessage{ID: t.thread.SessionID, Text: text}); err == nil && len(waiting) > 0 {
		t.say("The agent reads this once its request is answered. Use the buttons above, or the window.")
	}
	return err
}
