package git

import (
	"context"
	"os"
	"strings"
	"sync"

	"switchboard/backend/proc"
)

// HookEvents are the hooks that git runs in a clone.
var HookEvents = strings.Fields(`pre-commit prepare-commit-msg commit-msg post-commit pre-push pre-merge-commit post-merge
	post-checkout pre-rebase post-rewrite applypatch-msg pre-applypatch post-applypatch reference-transaction
	post-index-change pre-auto-gc`)

// HookSetting is a hook.NAME.KEY of git's configuration, by which git 2.54 and later run hooks that are no file.
type HookSetting struct{ Name, Key, Value string }

// HookSettings lists the commands and events of the hooks that are configured for dir.
func HookSettings(ctx context.Context, dir string) (settings []HookSetting, err error) {
	// Hooks is set because turning them off takes this list. The command runs none.
	out, err := Command{Dir: dir, Args: []string{"config", "--null", "--get-regexp", `^hook\..+\.(command|event)$`}, Hooks: true}.Output(ctx)
	if SaidNo(err) {
		return nil, nil
	}
	for entry := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(strings.TrimPrefix(entry, "hook."), "\n")
		if dot := strings.LastIndexByte(key, '.'); dot >= 0 {
			settings = append(settings, HookSetting{key[:dot], key[dot+1:], value})
		}
	}
	return settings, err
}

// offVariable is false. A hook's name may hold an equals sign, which --config-env takes and -c does not.
const offVariable = "SWITCHBOARD_OFF"

// offOnlyByName reports whether git is 2.54, which has configured hooks but no switch for a whole event.
var offOnlyByName = sync.OnceValue(func() bool {
	ctx, cancel := context.WithTimeout(context.Background(), Quick)
	defer cancel()
	version, err := proc.Command(ctx, "git", "version").Output()
	return err != nil || strings.HasPrefix(string(version), "git version 2.54.")
})

// hooksOff returns the options that keep git from running any hook in dir.
func hooksOff(ctx context.Context, dir string) ([]string, error) {
	options := []string{"-c", "core.hooksPath=" + os.DevNull}
	if !offOnlyByName() {
		for _, event := range HookEvents {
			options = append(options, "-c", "hook."+event+".enabled=false")
		}
		return options, nil
	}
	settings, err := HookSettings(ctx, dir)
	for _, setting := range settings {
		options = append(options, "--config-env=hook."+setting.Name+".enabled="+offVariable)
	}
	return options, err
}
