package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"switchboard/backend/agent"
	"switchboard/backend/fault"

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
	resolved, err := filepath.EvalSymlinks(launch.Dir)
	if err != nil || !filepath.IsAbs(resolved) {
		return nil, fault.New(fault.NotFound, "The folder %s is missing, so the agent has nowhere to work.", launch.Dir)
	}
	w := workspace{dir: launch.Dir, real: resolved}
	rules, err := ruleSettings(w, launch.Rules)
	if err != nil {
		return nil, err
	}

	f := freeze(w, launch.Repository)
	if name := w.strayInstructions(); name != "" {
		f.notices = append(f.notices, name+" is a link to something outside the workspace, so the agent works without the repository's instructions.")
	} else {
		args = append(args, "--add-dir="+resolved)
	}
	private, files, err := f.write(lookup(env, "TMPDIR"))
	if err != nil {
		return nil, fmt.Errorf("write the agent's settings: %w", err)
	}

	p := newProcess(newConn(path, env, resolved, append(args, files...)...), w, launch.Mode, signedOut)
	p.readOnly = launch.ReadOnly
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
	if err := checkMode(launch.Mode); err != nil {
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

func checkMode(mode agent.Mode) error {
	if !slices.Contains(mode.Values(), mode) {
		return fault.New(fault.Invalid, "%q is not a mode that Switchboard runs agents in. Choose default, acceptEdits or plan.", mode)
	}
	return nil
}

// write puts the files in a new private folder, and returns it with the arguments that name them.
// Settings can hold secrets, and other users can read a command line.
func (f frozen) write(tmp string) (dir string, args []string, err error) {
	if dir, err = os.MkdirTemp(tmp, "switchboard-claude-"); err != nil {
		return "", nil, err
	}
	files := map[string]object{"settings": f.settings}
	if len(f.servers) > 0 {
		files["mcp-config"] = object{"mcpServers": f.servers}
	}
	for flag, value := range files {
		path := filepath.Join(dir, flag+".json")
		data, err := json.Marshal(value)
		if err == nil {
			err = os.WriteFile(path, data, 0o600)
		}
		if err != nil {
			_ = os.RemoveAll(dir)
			return "", nil, err
		}
		args = append(args, "--"+flag+"="+path)
	}
	return dir, args, nil
}
