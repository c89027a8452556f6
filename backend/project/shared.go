package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/go-json-experiment/json/jsontext"

	"switchboard/backend/fault"
	"switchboard/backend/session"
	"switchboard/backend/strictjson"
)

// SharedFile is the file in a project's folder that gives everybody who works there the same defaults.
const SharedFile = ".switchboard.json"

const maxSharedBytes = 64 << 10

type shared struct {
	defaults session.Choices
	commands Commands
}

// sharedFormat has the keys that are ignored too, so that they can be told from a misspelling.
type sharedFormat struct {
	Defaults struct {
		Model  string `json:"model"`
		Effort string `json:"effort"`
		localOnly
	} `json:"defaults"`
	Commands struct {
		Install string `json:"install"`
		Test    string `json:"test"`
		Build   string `json:"build"`
	} `json:"commands"`
	localOnly
}

type localOnly struct {
	Mode      jsontext.Value `json:"mode"`
	Profile   jsontext.Value `json:"profile"`
	Workspace jsontext.Value `json:"workspace"`
	Triggers  jsontext.Value `json:"triggers"`
	Schedules jsontext.Value `json:"schedules"`
}

// readShared returns what counts of a folder's file, and sentences about what does not.
func readShared(dir string) (file shared, problem string) {
	text, err := readSmall(filepath.Join(dir, SharedFile))
	if errors.Is(err, fs.ErrNotExist) {
		return file, ""
	}
	if err == nil {
		file, problem, err = parseShared(strictjson.Text(text))
	}
	if err != nil {
		return shared{}, fmt.Sprintf("%s is ignored. %v", SharedFile, err)
	}
	return file, problem
}

// readSmall follows no link: one in a repository can point at a pipe, which would never end, or at a private file.
func readSmall(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fault.New(fault.Invalid, "It must be a plain file, not a link or a folder.")
	case info.Size() > maxSharedBytes:
		return nil, fault.New(fault.Invalid, "It is larger than the limit of 64 KB.")
	}
	return os.ReadFile(path)
}

func parseShared(text strictjson.Text) (file shared, ignored string, err error) {
	format, err := strictjson.Decode[sharedFormat](text)
	if err != nil {
		return file, "", err
	}
	file = shared{session.Choices{Model: format.Defaults.Model, Effort: format.Defaults.Effort}, Commands(format.Commands)}
	if err := cmp.Or(file.defaults.Validate(), file.commands.Check()); err != nil {
		wrong := fault.From(err)
		return file, "", text.Refuse(strings.Replace(wrong.Field, "choices.", "defaults.", 1), "%s", wrong.Message)
	}
	var sentences, keys []string
	top, inner := format.localOnly, format.Defaults.localOnly
	if len(top.Triggers)+len(top.Schedules)+len(inner.Triggers)+len(inner.Schedules) > 0 {
		sentences = append(sentences, SharedFile+" has triggers, which are ignored: a committed file must not start sessions on everyone's computer. Share them in a settings file.")
	}
	for i, size := range []int{len(top.Mode) + len(inner.Mode), len(top.Profile) + len(inner.Profile), len(top.Workspace) + len(inner.Workspace)} {
		if size > 0 {
			keys = append(keys, []string{"a mode", "a profile", "a workspace"}[i])
		}
	}
	if len(keys) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s sets %s, which is ignored. Pick that in the project's settings on this computer.", SharedFile, english.WordSeries(keys, "and")))
	}
	return file, strings.Join(sentences, " "), nil
}
