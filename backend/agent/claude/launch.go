package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"switchboard/backend/agent/child"

	"switchboard/backend/agent"

	"github.com/google/uuid"
)

// unusableTools would move the work out of the workspace, or set timers that die with the process.
const unusableTools = "EnterWorktree,ExitWorktree,CronCreate,CronDelete,CronList,ScheduleWakeup"

// verdictSchema is agent.Verdict. claude sends input that does not fit it back to the model.
const verdictSchema = `{"type":"object","required":["pass","findings"],"additionalProperties":false,"properties":{` +
	`"pass":{"type":"boolean","description":"True only if nothing must change."},` +
	`"findings":{"type":"string","description":"What must change and where, or why nothing must."}}}`

// startSession calls signedOut whenever a turn fails for want of a login.
func startSession(path string, env []string, launch agent.Launch, signedOut func()) (agent.Process, error) {
	launch.Mode = cmp.Or(launch.Mode, agent.ModeDefault)
	args, err := arguments(launch)
	if err != nil {
		return nil, err
	}
	place, err := child.Open(launch.Dir)
	if err != nil {
		return nil, err
	}
	w := workspace{place}
	rules, err := ruleSettings(w, launch.Rules)
	if err != nil {
		return nil, err
	}

	f := freeze(w, launch.Repository)
	switch name := w.strayInstructions(); {
	case launch.Foreign:
	case name != "":
		f.notices = append(f.notices, child.Stray(name))
	default:
		args = append(args, "--add-dir="+w.Real)
	}
	f.instructions = launch.Instructions
	private, files, err := f.write(child.Lookup(env, "TMPDIR"))
	if err != nil {
		return nil, fmt.Errorf("write the agent's settings: %w", err)
	}

	p := newProcess(newConn(path, env, w.Real, append(args, files...)...), w, launch.Mode, signedOut)
	p.readOnly = launch.ReadOnly
	if launch.Resume {
		p.record = recordOf(env, launch.ConversationID)
	}
	for _, text := range f.notices {
		p.emit(agent.Notice{Text: text})
	}
	// The hook is the only place where claude says which folder a call would run in.
	p.prepare(object{
		"subtype": "initialize", "forwardSubagentText": true,
		"hooks": object{"PreToolUse": []object{{"hookCallbackIds": []string{"folder"}}}},
	})
	p.prepare(rules)
	if launch.Resume {
		p.noteCarriedCost()
	}
	err = p.conn.start(p.receive, func(err error) {
		_ = os.RemoveAll(private)
		p.exited(err)
	})
	if err != nil {
		_ = os.RemoveAll(private)
		return nil, err
	}
	go p.deliver()
	return p, nil
}

// arguments joins each value to its flag, so that none can be read as a flag itself.
func arguments(launch agent.Launch) ([]string, error) {
	if err := child.CheckMode(launch.Mode); err != nil {
		return nil, err
	}
	if err := uuid.Validate(launch.ConversationID); err != nil {
		return nil, fmt.Errorf("the conversation's id: %w", err)
	}
	conversation := "--session-id="
	if launch.Resume {
		conversation = "--resume="
	}
	args := []string{
		conversation + launch.ConversationID, "--permission-mode=" + string(launch.Mode),
		"--include-partial-messages", "--disallowed-tools=" + unusableTools,
		// Otherwise a resumed conversation keeps the instructions that it began with.
		"--system-prompt-snapshot=off",
	}
	if launch.Verdict {
		args = append(args, "--json-schema="+verdictSchema)
	}
	if launch.Model != "" {
		args = append(args, "--model="+launch.Model)
	}
	if launch.Effort != "" {
		args = append(args, "--effort="+launch.Effort)
	}
	return args, nil
}

// write puts the files in a new private folder, and returns it with the arguments that name them.
// Settings can hold secrets, and other users can read a command line.
func (f frozen) write(tmp string) (dir string, args []string, err error) {
	if dir, err = os.MkdirTemp(tmp, "switchboard-claude-"); err != nil {
		return "", nil, err
	}
	files := map[string]string{"settings": child.Canonical(f.settings)}
	if len(f.servers) > 0 {
		files["mcp-config"] = child.Canonical(object{"mcpServers": f.servers})
	}
	if f.instructions != "" {
		files["append-system-prompt-file"] = child.Advice(f.instructions)
	}
	for flag, content := range files {
		path := filepath.Join(dir, flag)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			_ = os.RemoveAll(dir)
			return "", nil, err
		}
		args = append(args, "--"+flag+"="+path)
	}
	return dir, args, nil
}
