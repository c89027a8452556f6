package backup

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ImportOptions is what the user decides about an import.
type ImportOptions struct {
	// Sections is empty for all that the file has.
	Sections []SectionName `json:"sections,omitzero"`
	// Replace also removes what those sections do not have.
	Replace bool           `json:"replace,omitzero"`
	Folders []FolderChoice `json:"folders,omitzero"`
	// Programs has the lines for the editor and the terminal that the user has read and allows.
	Programs []string `json:"programs,omitzero"`
}

// FolderChoice says where one of the file's projects is on this computer, or leaves it out.
type FolderChoice struct {
	Project string `json:"project"`
	Path    string `json:"path,omitzero"`
	Skip    bool   `json:"skip,omitzero"`
}

// ImportPreview is what an import would change.
type ImportPreview struct {
	// InFile lists the file's sections, and Sections those that are imported.
	InFile   []SectionName    `json:"inFile"`
	Sections []SectionChanges `json:"sections"`
	Folders  []FolderMatch    `json:"folders"`
	Programs []OfferedProgram `json:"programs"`
	// Warnings has the changes that can cost money, run something or remove something.
	Warnings []string `json:"warnings"`
	// Changes counts what is added, changed or removed.
	Changes int `json:"changes"`
	// Digest differs whenever the preview does.
	Digest string `json:"digest"`
}

// SectionChanges is what happens in one section.
type SectionChanges struct {
	Name      SectionName `json:"name"`
	Changes   []Change    `json:"changes"`
	Unchanged int         `json:"unchanged"`
}

// ChangeAction is what happens to one thing.
type ChangeAction string

// The actions.
const (
	Added   ChangeAction = "added"
	Changed ChangeAction = "changed"
	Removed ChangeAction = "removed"
	Kept    ChangeAction = "kept" // replacing would remove it, but something depends on it
)

// Values lists every action.
func (ChangeAction) Values() []ChangeAction { return []ChangeAction{Added, Changed, Removed, Kept} }

// Change is what happens to the settings, or to one profile, project, pipeline or trigger.
type Change struct {
	Action ChangeAction  `json:"action"`
	Name   string        `json:"name"`
	Note   string        `json:"note,omitzero"`
	Fields []FieldChange `json:"fields"`
}

// FieldChange is one key of the file with its value before and after. An empty value is not set.
type FieldChange struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

// FoundBy is how a project's folder was found.
type FoundBy string

// The ways to find a folder.
const (
	ByPath       FoundBy = "path"
	ByRepository FoundBy = "repository"
	ByName       FoundBy = "name"
	ByChoice     FoundBy = "choice"
	Skipped      FoundBy = "skipped"
	NotFound     FoundBy = "not-found"
)

// Values lists every way.
func (FoundBy) Values() []FoundBy {
	return []FoundBy{ByPath, ByRepository, ByName, ByChoice, Skipped, NotFound}
}

// FolderMatch is where one of the file's projects is on this computer.
type FolderMatch struct {
	Project string `json:"project"`
	// Was and Repository are the file's.
	Was        string  `json:"was"`
	Repository string  `json:"repository"`
	By         FoundBy `json:"by"`
	Path       string  `json:"path"`
	// Problem says why the folder that the user chose will not do.
	Problem string `json:"problem,omitzero"`
}

// OfferedProgram is an editor or a terminal that the file names. It is set only if it is allowed.
type OfferedProgram struct {
	Setting string `json:"setting"`
	Line    string `json:"line"`
	Allowed bool   `json:"allowed"`
}

// differences compares two entries key by key. It works from their JSON, so no key can be left unshown.
func differences[T any](from, to T) (fields []FieldChange) {
	var was []string
	for side, entry := range []T{to, from} {
		text, _ := json.Marshal(entry, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		d := jsontext.NewDecoder(bytes.NewReader(text))
		for token, err := d.ReadToken(); err == nil; token, err = d.ReadToken() {
			kind, n := d.StackIndex(d.StackDepth())
			if strings.ContainsRune("{}[]", rune(token.Kind())) || kind == '{' && n%2 == 1 {
				continue
			}
			value, at := token.String(), d.StackPointer()
			if kind == '[' {
				at = at.Parent()
			}
			name := strings.ReplaceAll(string(at)[1:], "/", ".")
			i := slices.Index(was, name)
			if i < 0 {
				i, was, fields = len(was), append(was, name), append(fields, FieldChange{Field: name})
			}
			into := []*string{&fields[i].To, &fields[i].From}[side]
			if *into != "" {
				*into += "\n"
			}
			*into += value
		}
	}
	return slices.DeleteFunc(fields, func(f FieldChange) bool { return f.From == f.To })
}
