package backup

import (
	"cmp"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"switchboard/backend/config"
	"switchboard/backend/fault"
	"switchboard/backend/project"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/strictjson"
)

const (
	maxBytes = 20_000_000
	maxName  = 200
	maxPath  = 4096
)

var errTooLarge = fault.New(fault.Invalid, "The file is larger than the limit of 20 MB, so it is not a settings file. Pick one that Export wrote.")

// ReadFile returns the text of a file that is to be imported.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fault.New(fault.NotFound, "The file cannot be read: %v.", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	switch {
	case err != nil:
		return "", fault.New(fault.Invalid, "The file cannot be read: %v.", err)
	case len(text) > maxBytes:
		return "", errTooLarge
	}
	line := 0
	for each := range strings.Lines(string(text)) {
		if line++; !utf8.ValidString(each) {
			return "", fault.New(fault.Invalid, "Line %d is not UTF-8 text. Save the file as UTF-8, or pick one that Export wrote.", line)
		}
	}
	return string(text), nil
}

// File is a settings file in which nothing is wrong by itself.
type File struct {
	doc  document
	text strictjson.Text
}

// Parse reads a settings file, or names the line and the field of the first thing that is wrong in it.
func Parse(content string) (File, error) {
	if len(content) > maxBytes {
		return File{}, errTooLarge
	}
	text := strictjson.Text(content)
	head, err := strictjson.Skim[struct {
		Format  jsontext.Value `json:"format"`
		Version jsontext.Value `json:"version"`
	}](text)
	if err != nil {
		return File{}, fault.New(fault.Invalid, "This is not a whole Switchboard settings file. %v", err)
	}
	if strings.Trim(string(head.Format), `" `) != formatName {
		return File{}, fault.Field("format", `This is not a Switchboard settings file: it lacks "format": %q. Pick one that Export wrote.`, formatName)
	}
	switch n, _ := strconv.Atoi(string(head.Version)); {
	case n > version:
		return File{}, text.Refuse("version", "The file is from a newer Switchboard (version %d; this one reads up to %d). Update Switchboard.", n, version)
	case n < 1:
		return File{}, text.Refuse("version", "The version must be a whole number, such as %d.", version)
	}
	f := File{text: text}
	if f.doc, err = strictjson.Decode[document](text); err != nil {
		return File{}, err
	}
	for _, check := range []func() error{f.checkSettings, f.checkNames, f.checkProjects, f.checkPipelines, f.checkServers, f.checkTriggers} {
		if err := check(); err != nil {
			return File{}, err
		}
	}
	// A file that was written by hand may name a project without saying where it is.
	listed := map[string]bool{}
	for _, folder := range f.doc.Folders {
		listed[key(folder.Project)] = true
	}
	for _, name := range f.projectNames(Settings.Values()) {
		if !listed[key(name)] {
			f.doc.Folders = append(f.doc.Folders, folderEntry{Project: name})
		}
	}
	return f, nil
}

// key is a name without its letter case, and without the way in which a system composes its accents.
func key(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func item(list string, i int) string { return list + "[" + strconv.Itoa(i) + "]" }

// within places the fault of a record's own check in the file.
func (f File) within(where string, err error) error {
	if err == nil {
		return nil
	}
	wrong := fault.From(err)
	return f.text.Refuse(strings.TrimSuffix(where+"."+wrong.Field, "."), "%s", wrong.Message)
}

func (f File) checkSettings() error {
	if f.doc.Settings == nil {
		return nil
	}
	if err := f.doc.Settings.Mine.check(); err != nil {
		return f.within("settings.mine", err)
	}
	s := f.doc.Settings.over(config.Defaults())
	return f.within("settings", cmp.Or(s.Validate(), checkLine("editor", s.Editor, maxPath), checkLine("terminal", s.Terminal, maxPath)))
}

func checkLine(field, text string, limit int) error {
	if utf8.RuneCountInString(text) > limit {
		return fault.Field(field, "This can have at most %d characters.", limit)
	}
	return nil
}

// names refuses a name that is missing, long or there twice.
type names map[string]bool

func (seen names) add(field string, name *string) error {
	if err := checkLine(field, *name, maxName); err != nil {
		return err
	}
	switch *name = prompt.Line(*name, maxName); {
	case *name == "":
		return fault.Field(field, "Give it a name.")
	case seen[key(*name)]:
		return fault.Field(field, "%q is there twice. Keep one.", *name)
	}
	seen[key(*name)] = true
	return nil
}

func (f File) checkNames() error {
	profiles, folders := names{}, names{}
	for i := range f.doc.Profiles {
		p := &f.doc.Profiles[i]
		if err := cmp.Or(profiles.add("name", &p.Name), checkLine("dir", p.Dir, maxPath)); err != nil {
			return f.within(item("profiles", i), err)
		}
	}
	for i := range f.doc.Folders {
		p := &f.doc.Folders[i]
		if err := cmp.Or(folders.add("project", &p.Project), checkLine("path", p.Path, maxPath), checkLine("repository", p.Repository, maxPath)); err != nil {
			return f.within(item("folders", i), err)
		}
	}
	return nil
}

func (f File) checkProjects() error {
	seen := names{}
	for i := range f.doc.Projects {
		p := &f.doc.Projects[i]
		if err := cmp.Or(seen.add("name", &p.Name), project.Commands(p.Commands).Check(), p.Defaults.over(session.Choices{}).Validate(), p.check()); err != nil {
			wrong := fault.From(err)
			wrong.Field = strings.Replace(wrong.Field, "choices.", "defaults.", 1)
			return f.within(item("projects", i), wrong)
		}
	}
	return nil
}

func (f File) checkTriggers() error {
	for i := range f.doc.Triggers {
		t := &f.doc.Triggers[i]
		d, err := t.draft().Clean("")
		if t.Project = strings.TrimSpace(t.Project); t.Project != "" || len(t.Steps) == 0 || d.Filter.Kind.OnGitHub() {
			err = cmp.Or(names{}.add("project", &t.Project), err)
		}
		if err == nil && d.Filter.Card != nil && d.Filter.Card.Status != "" && d.Filter.Card.StatusID == "" {
			err = fault.Field("filter.card", "A status needs its statusId, which only GitHub knows. Make this trigger in the editor, and export it.")
		}
		if err := cmp.Or(t.Filter.stray(), err); err != nil {
			return f.within(item("triggers", i), err)
		}
	}
	return nil
}

// stray refuses the filter of another source, which would be dropped without a word.
func (e filterEntry) stray() error {
	for i, there := range []bool{e.CI != nil, e.Issues != nil, e.Card != nil, e.Comment != nil, e.MCP != nil, e.Schedule != nil} {
		if part := []string{"ci", "issues", "card", "comment", "mcp", "schedule"}[i]; there && part != e.Kind {
			return fault.Field("filter.kind", "The kind is %q, but the filter has a part for %s. Make them agree.", e.Kind, part)
		}
	}
	return nil
}

// sections lists those that the file has.
func (f File) sections() (there []SectionName) {
	for i, has := range []bool{f.doc.Settings != nil, f.doc.Profiles != nil, f.doc.Projects != nil, f.doc.Pipelines != nil, f.doc.Triggers != nil, f.doc.Servers != nil} {
		if has {
			there = append(there, Settings.Values()[i])
		}
	}
	return there
}

// projectNames lists the projects that some sections name, each once.
func (f File) projectNames(sections []SectionName) (list []string) {
	seen := names{}
	for _, section := range sections {
		for _, p := range f.doc.Projects {
			if section == Projects && seen.add("", &p.Name) == nil {
				list = append(list, p.Name)
			}
		}
		for _, p := range f.doc.Pipelines {
			if section == Pipelines && seen.add("", &p.Project) == nil {
				list = append(list, p.Project)
			}
		}
		for _, t := range f.doc.Triggers {
			for _, name := range append(each(t.Steps, func(s macroStepEntry) string { return s.Project }), t.Project) {
				if section == Triggers && name != deleted && seen.add("", &name) == nil {
					list = append(list, name)
				}
			}
		}
	}
	return list
}
