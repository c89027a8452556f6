package backup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/pipeline"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/trigger"
)

var home = filepath.Join(os.TempDir(), "user")

// disk has a checkout of a repository at each of its paths.
type disk map[string]string

func (d disk) IsFolder(path string) bool { return d[path] != "" }

func (d disk) Checkout(path string) (project.Project, error) {
	if d[path] == "" {
		return project.Project{}, fault.Field("path", "There is no folder %s.", path)
	}
	return checkout("", path, d[path]), nil
}

func checkout(name, path, repo string) project.Project {
	return project.Project{ID: name, Name: name, Path: path, Host: "github.com", Repo: repo, DefaultBranch: "main"}
}

func code(name string) string { return filepath.Join(home, "code", name) }

var withAPI = disk{code("api"): "acme/api"}

func fresh() Here {
	return Here{Home: home, Settings: config.Defaults(), Pipelines: pipeline.BuiltIn()}
}

func fixture(t require.TestingT) string {
	text, err := ReadFile("testdata/version-1.json")
	require.NoError(t, err)
	return text
}

func plan(t require.TestingT, here Here, on disk, text string, options ImportOptions) Plan {
	file, err := Parse(text)
	require.NoError(t, err)
	p, err := file.Plan(here, on, options)
	require.NoError(t, err)
	return p
}

func export(t require.TestingT, here Here, sections ...SectionName) string {
	file, err := Export(here, sections)
	require.NoError(t, err)
	return file.Text
}

func put[T any](list []T, item T, same func(T) bool) []T {
	if i := slices.IndexFunc(list, same); i >= 0 {
		return slices.Replace(slices.Clone(list), i, i+1, item)
	}
	return append(slices.Clone(list), item)
}

func without[T any](list, gone []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool {
		return slices.ContainsFunc(gone, func(g T) bool { return reflect.DeepEqual(g, item) })
	})
}

// after returns what a computer has once a plan is stored.
func after(here Here, p Plan) Here {
	if p.Settings != nil {
		here.Settings = *p.Settings
	}
	here.Profiles, here.Projects, here.Triggers = without(here.Profiles, p.RemoveProfiles), without(here.Projects, p.RemoveProjects), without(here.Triggers, p.RemoveTriggers)
	for _, now := range p.SaveProfiles {
		here.Profiles = put(here.Profiles, now, func(o session.Profile) bool { return o.Name == now.Name })
	}
	for _, now := range p.SaveProjects {
		now.ID = now.Name
		here.Projects = put(here.Projects, now, func(o project.Project) bool { return o.ID == now.ID })
	}
	here.Pipelines = without(here.Pipelines, p.RemovePipelines)
	for _, now := range p.SavePipelines {
		now.ID = cmp.Or(now.ID, p.Preview.Digest+now.Name)
		if now.Folder != "" {
			now.ProjectID = here.Projects[slices.IndexFunc(here.Projects, func(o project.Project) bool { return o.Path == now.Folder })].ID
		}
		here.Pipelines = put(here.Pipelines, now.Pipeline, func(o pipeline.Pipeline) bool { return o.ID == now.ID })
	}
	for _, now := range p.SaveServers {
		here.Servers = put(here.Servers, mcp.Server{ID: now.Name, Definition: now}, func(o mcp.Server) bool { return o.Name == now.Name })
	}
	pipelineID := func(name string) string {
		if at := slices.IndexFunc(here.Pipelines, func(o pipeline.Pipeline) bool { return o.Name == name }); at >= 0 {
			return here.Pipelines[at].ID
		}
		return ""
	}
	for i, planned := range p.SaveTriggers {
		now := planned.Was
		if now.ID == "" {
			now.ID = fmt.Sprint(p.Preview.Digest, i)
		}
		if planned.Folder != "" {
			now.ProjectID = here.Projects[slices.IndexFunc(here.Projects, func(o project.Project) bool { return o.Path == planned.Folder })].ID
		}
		now.Draft, now.Paused = planned.Draft, true
		if now.Runs != nil {
			now.Runs = &pipeline.Start{Pipeline: pipelineID(now.Runs.Pipeline), Leave: now.Runs.Leave}
		}
		now.Steps = slices.Clone(now.Steps)
		for n, s := range now.Steps {
			now.Steps[n].Pipeline = cmp.Or(pipelineID(s.Pipeline), s.Pipeline)
		}
		here.Triggers = put(here.Triggers, now, func(o trigger.Trigger) bool { return o.ID == now.ID })
	}
	return here
}

func changes(p Plan) (list []string) {
	for _, section := range p.Preview.Sections {
		for _, change := range section.Changes {
			list = append(list, string(change.Action)+" "+change.Name)
		}
	}
	return list
}

var everyProgram = ImportOptions{Programs: []string{"zed --wait", "kitty"}}

func imported(t *testing.T) Here {
	t.Helper()
	return after(fresh(), plan(t, fresh(), withAPI, fixture(t), everyProgram))
}

// The fixture is never edited: every later version must open it and lose nothing.
func TestVersion1OpensAndLosesNothing(t *testing.T) {
	here := imported(t)
	require.Equal(t, session.Choices{Workspace: "worktree", Profile: "work", Model: "sonnet", Effort: "high", Mode: "acceptEdits"}, here.Projects[0].Defaults)
	require.Equal(t, filepath.Join(home, ".claude-work"), here.Profiles[0].Dir)
	require.Equal(t, []int{80, 512}, []int{here.Settings.AutoPerDay, here.Settings.MinFreeMB})
	// What later versions add to it is their defaults.
	added := regexp.MustCompile(`(?m)^ *"(macrosPerDay": 1000|dollarsPerDay": 0|mostResidents": 10|servers": \[\]),\n`)
	require.Equal(t, strings.Replace(fixture(t), `"version": 1`, `"version": 3`, 1), added.ReplaceAllString(export(t, here), ""))
}

func TestEverySettingAndEveryPartOfATriggerTravels(t *testing.T) {
	fields := func(of reflect.Type) (names []string) {
		for _, f := range reflect.VisibleFields(of) {
			if !f.Anonymous {
				names = append(names, f.Name)
			}
		}
		return names
	}
	require.ElementsMatch(t, append(fields(reflect.TypeFor[config.Settings]()), "Mine"), fields(reflect.TypeFor[settingsEntry]()))
	require.Len(t, new(settingsEntry).links(&config.Settings{}), len(fields(reflect.TypeFor[config.Settings]())))
	require.ElementsMatch(t, fields(reflect.TypeFor[defaults.Overrides]()), append(fields(reflect.TypeFor[mineEntry]()), "ProjectID"))
	require.ElementsMatch(t, append(fields(reflect.TypeFor[trigger.Draft]()), "Project"), fields(reflect.TypeFor[triggerEntry]()))
	require.ElementsMatch(t, fields(reflect.TypeFor[macro.Step]()), append(fields(reflect.TypeFor[macroStepEntry]()), "Unapproved"))
	require.ElementsMatch(t, fields(reflect.TypeFor[mcp.Definition]()), fields(reflect.TypeFor[serverEntry]()))
	require.ElementsMatch(t, fields(reflect.TypeFor[pipeline.Step]()), fields(reflect.TypeFor[stepEntry]()))
	require.ElementsMatch(t, fields(reflect.TypeFor[pipeline.Start]()), fields(reflect.TypeFor[runsEntry]()))
	require.Len(t, fields(reflect.TypeFor[pipeline.Definition]()), reflect.TypeFor[pipelineEntry]().NumField())
	require.ElementsMatch(t, fields(reflect.TypeFor[source.Filter]()), fields(reflect.TypeFor[filterEntry]()))
	require.ElementsMatch(t, fields(reflect.TypeFor[session.Choices]()), fields(reflect.TypeFor[choicesEntry]()))
}

func TestBadFilesAreRefusedWithTheirLineAndField(t *testing.T) {
	text := fixture(t)
	edit := func(from, to string) string { return strings.Replace(text, from, to, 1) }
	for _, bad := range [][2]string{
		{edit(`"plan"`, `"bypassPermissions"`), `^Line 112, triggers\[0\].choices.mode: .*Bypass permissions`},
		{edit(`"acceptEdits"`, `"bypassPermissions"`), `^Line 45, projects\[0\].defaults.mode: .*Bypass permissions`},
		{edit(`"mode": "default"`, `"mode": "bypassPermissions"`), `^Line 82, pipelines\[0\].steps\[2\].mode: .*Bypass permissions`},
		{edit(`steps.fix`, `steps.push`), `^Line 81, pipelines\[0\].steps\[2\].prompt: .*steps.push`},
		{edit(`"atOnce"`, `"budget": {"dayUsd": "N/A"}, "atOnce"`), `budget.dayUsd: This must be a number`},
		{edit(`"rounds": 2`, `"rounds": 0`), `^Line 74, pipelines\[0\].steps\[1\].review.rounds: .*needs a bound`},
		{edit(`"Fix and lint"`, `"fix ci"`), `^Line 56, pipelines\[0\].name: .*built in`},
		{edit(`"pipelines": [`, `"pipelines": [{"name": "Empty", "steps": []},`), `^Line 54, pipelines\[0\].steps: .*no steps`},
		{edit(`"pipelines": [`, `"pipelines": [{"name": "fix-and-lint", "steps": [{"name": "a", "kind": "command", "command": "a"}]},`), `^Line 56, pipelines\[1\].name: .*twice`},
		{edit(`"followUps": 3`, `"followUps": 11`), `^Line 122, triggers\[0\].followUps: `},
		{edit(`Bash(npm test *)`, `Bash(*)`), `^Line 114, triggers\[0\].rules: .*any command`},
		{edit(`event.number`, `event.nope`), `^Line 136, triggers\[1\].prompt: .*event.nope`},
		{edit(`"atOnce": 3`, `"atOnce": 11`), `^Line 147, triggers\[1\].atOnce: .*1 to 10`},
		{edit(`"atOnce": 3`, `"atOnce": "3"`), `^Line 147, triggers\[1\].atOnce: .*whole number`},
		{edit(`"autoPerDay": 80`, `"autoPerDay": 0`), `^Line 7, settings.autoPerDay: `},
		{edit(`"autoPerDay": 80`, `"mine": {"effort": "huge"}`), `^Line 7, settings.mine.effort: `},
		{edit(`"autoPerDay": 80`, `"mine": {"efforts": {"review": "huge"}}`), `^Line 7, settings.mine.efforts.review: `},
		{edit(`"label"`, `"lable"`), `^Line 132, triggers\[1\].filter.issues.lable: .*no such key`},
		{edit(`"label": "bug",`, ``), `^Line 131, triggers\[1\].filter.issues.label: `},
		{edit(`"kind": "issues"`, `"kind": "ci"`), `^Line 130, triggers\[1\].filter.kind: `},
		{edit(`"theme": "dark"`, `"theme": "dark", "theme": "light"`), `Line 16, settings.theme: .*twice`},
		{edit(`"profiles": [`, `"profiles": [{"name": "WORK", "dir": "/a"},`), `^Line 26, profiles\[1\].name: .*twice`},
		{edit(`"profiles": [`, `"profiles": [`+strings.Repeat("{},", 5000)), `^Line 24, profiles: .*5000 items`},
		{edit(`"version": 1`, `"version": 4, "more": []`), `^Line 3, version: .*newer Switchboard`},
		{edit(`"version": 1,`, ``), `version: .*whole number`},
		{edit(`"kitty",`, `"kitty"`), `Line 16 is not JSON`},
		{strings.Split(text, "npm ci")[0], `cut short: it ends on line 48`},
		{text + text, `Line 174 is not JSON`},
		{`{"name": "api", "version": "1.0.0"}`, `not a Switchboard settings file`},
		{edit(`"switchboard-settings"`, `"not-switchboard-settings"`), `not a Switchboard settings file`},
		{`[1]`, `not a whole Switchboard settings file`},
		{" \n", `empty`},
		{text + strings.Repeat(" ", maxBytes), `limit of 20 MB`},
	} {
		_, err := Parse(bad[0])
		require.True(t, fault.Is(err, fault.Invalid), "%s: %v", bad[1], err)
		require.Regexp(t, bad[1], err.Error())
	}
}

func TestHowAFileWasSavedChangesNothing(t *testing.T) {
	text := fixture(t)
	utf16 := []byte{0xff, 0xfe}
	for _, r := range text {
		utf16 = append(utf16, byte(r), byte(r>>8))
	}
	want, path := plan(t, fresh(), withAPI, text, everyProgram), filepath.Join(t.TempDir(), "saved.json")
	for _, saved := range []string{"\uFEFF" + text, strings.ReplaceAll(text, "\n", " \r\n"), strings.NewReplacer(`": "`, `": "  `, "\",\n", " \",\n").Replace(text), string(utf16)} {
		require.NoError(t, WriteFile(path, saved))
		read, err := ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, want, plan(t, fresh(), withAPI, read, everyProgram))
	}
	require.Equal(t, want, plan(t, fresh(), withAPI, "\uFEFF"+text, everyProgram))

	accented := strings.Replace(strings.ReplaceAll(text, `"api"`, `"é"`), `"name": "é"`, "\"name\": \"e\u0301\"", 1)
	require.Len(t, plan(t, fresh(), withAPI, accented, everyProgram).Preview.Folders, 1)

	require.NoError(t, WriteFile(path, strings.Replace(text, "é", "\xe9", 1)))
	_, err := ReadFile(path)
	require.ErrorContains(t, err, "Line 128 is not UTF-8")
}

func TestCredentialsAreHidden(t *testing.T) {
	for _, line := range []string{
		`NPM_TOKEN=hunter22 npm ci`, `export PGPASSWORD='a hunter22'; make`, `AWS_SECRET_ACCESS_KEY="hunter22" make`, `DB_PASS=hunter22 make`,
		`pip install -i https://me:hunter22@pypi.example/simple .`, `git clone https://hunter22@example.com/a.git`, `psql postgres://me:p@hunter22@db/app`,
		`npm ci --//registry.example/:_authToken=hunter22`, `deploy --api-key hunter22`, `deploy --password "hunter22"`, `curl -u me:hunter22 example.com`,
		`curl -H "Authorization: Bearer hunter22" example.com`, `curl 'example.com?token=hunter22&a=b'`, `echo ghp_` + strings.Repeat("hunter22", 5),
	} {
		require.NotContains(t, hide(line), "hunter22")
		require.Equal(t, hide(line), hide(hide(line)))
	}
	for _, line := range []string{
		`NPM_TOKEN=$NPM_TOKEN npm ci`, `GH_TOKEN="$(gh auth token)" make`, `CI=1 MONKEY=2 go test ./...`, `git clone ssh://git@example.com/a.git`,
		`Bash(TOKEN=* make)`, `docker run -u 1000:1000 app`, `curl http://localhost:8080/@me`, `Rotate the token and the password.`,
	} {
		require.Equal(t, line, hide(line))
	}
}

func TestAnExportHasNoCredentialAndImportingItKeepsThoseHere(t *testing.T) {
	here := imported(t)
	here.Settings.Editor = "env API_KEY=hunter22 zed"
	here.Projects[0].Commands.Install = "NPM_TOKEN=hunter22 npm ci"
	here.Pipelines[2].Steps[1].Command = "NPM_TOKEN=hunter22 npm run lint"
	here.Triggers[0].Rules = []string{"Bash(DB_PASSWORD=hunter22 npm test *)"}
	here.Triggers[0].Prompt = "See https://me:hunter22@example.com."
	file, err := Export(here, nil)
	require.NoError(t, err)
	require.NotContains(t, file.Text, "hunter22")
	require.Equal(t, []string{"the editor or terminal setting", "the commands of api", "the pipeline Fix and lint", "the trigger Red main"}, file.Hidden)

	require.Empty(t, changes(plan(t, here, withAPI, file.Text, ImportOptions{Replace: true})))
	require.Contains(t, plan(t, fresh(), withAPI, file.Text, ImportOptions{}).Preview.Warnings, "A credential was left out of api. Type it again where it says [hidden].")
	whole, err := Snapshot(here)
	require.NoError(t, err)
	require.Equal(t, 5, strings.Count(whole, "hunter22"))
}

func TestAnAddressTravelsWithoutItsCredential(t *testing.T) {
	const server = `"servers": [{"name": "db", "url": "https://db.example/mcp"}]`
	for name, rest := range map[string]string{
		"source":  server + `, "triggers": [{"name": "A", "filter": {"kind": "mcp", "mcp": {"server": "db", "resource": "pg://me:hunter22@db/rows"}}, "steps": [{"kind": "notify", "title": "Hi"}]}]`,
		"only if": server + `, "triggers": [{"name": "A", "filter": {"kind": "hand"}, "onlyIf": [{"server": "db", "resource": "db://rows?token=hunter22", "expression": "json.ok"}], "steps": [{"kind": "notify", "title": "Hi"}]}]`,
		"open":    `"triggers": [{"name": "A", "filter": {"kind": "hand"}, "steps": [{"kind": "open", "url": "https://me:hunter22@ci.example/"}]}]`,
		"server":  `"servers": [{"name": "db", "url": "https://hunter22@db.example/mcp"}]`,
	} {
		t.Run(name, func(t *testing.T) {
			here := after(fresh(), plan(t, fresh(), nil, `{"format": "switchboard-settings", "version": 2, `+rest+`}`, ImportOptions{}))
			text := export(t, here)
			require.NotContains(t, text, "hunter22")
			require.Empty(t, changes(plan(t, here, nil, text, ImportOptions{Replace: true})), "this computer still has it")
			require.Contains(t, strings.Join(plan(t, fresh(), nil, text, ImportOptions{}).Preview.Warnings, "\n"), "A credential was left out")
		})
	}
}

func TestAHigherCapOnMacrosIsWarnedOf(t *testing.T) {
	p := plan(t, fresh(), nil, `{"format": "switchboard-settings", "version": 2, "settings": {"macrosPerDay": 5000}}`, ImportOptions{})
	require.Equal(t, []string{"The cap on automatic macro runs a day rises from 1000 to 5000."}, p.Preview.Warnings)
}

func TestReplacingKeepsAProjectThatAMacroStartsWorkIn(t *testing.T) {
	here := fresh()
	here.Projects = []project.Project{checkout("api", code("api"), "acme/api")}
	here.Triggers = []trigger.Trigger{{ID: "m", Draft: trigger.Draft{Steps: []macro.Step{{Kind: macro.Session, Project: "api"}}}}}
	require.Equal(t, []string{"kept api"}, changes(plan(t, here, nil, `{"format": "switchboard-settings", "version": 2, "projects": []}`, ImportOptions{Replace: true})))
}

func TestWhatCanCostOrRunIsShownAndHeld(t *testing.T) {
	here := fresh()
	here.Settings.Editor, here.Profiles = "vim", []session.Profile{{Name: "Work", Dir: code("login")}}
	p := plan(t, here, withAPI, fixture(t), ImportOptions{Programs: []string{"kitty", "zed"}})
	warnings := strings.Join(p.Preview.Warnings, "\n")
	for _, want := range []string{"at once rises from 10 to 12", "a day rises from 50 to 80", "The profile Work moves from " + code("login")} {
		require.Contains(t, warnings, want)
	}
	require.Equal(t, []string{"vim", "kitty"}, []string{p.Settings.Editor, p.Settings.Terminal})
	require.Equal(t, []OfferedProgram{{"editor", "zed --wait", false}, {"terminal", "kitty", true}}, p.Preview.Programs)
	require.Equal(t, "Work", p.SaveProjects[0].Defaults.Profile)
	require.Zero(t, p.SaveProjects[0].Resolve().Commands)

	file, err := Parse(fixture(t))
	require.NoError(t, err)
	_, err = file.Plan(fresh(), withAPI, ImportOptions{Sections: []SectionName{Projects}})
	require.ErrorContains(t, err, `Line 42, projects[0].defaults.profile: There is no profile "work"`)
}

func TestFoldersAreFoundByPathThenByRepositoryOrAskedFor(t *testing.T) {
	mine, second := checkout("mine", code("mine"), "Acme/API"), checkout("second", code("second"), "acme/api")
	for _, c := range []struct {
		here   []project.Project
		disk   disk
		choice []FolderChoice
		by     FoundBy
		path   string
	}{
		{[]project.Project{mine}, withAPI, nil, ByPath, code("api")},
		{[]project.Project{mine}, disk{code("api"): "other/api"}, nil, ByRepository, mine.Path},
		{[]project.Project{mine, second}, nil, nil, NotFound, ""},
		{[]project.Project{checkout("api", code("other"), "other/api")}, nil, nil, NotFound, ""},
		{[]project.Project{mine, second}, withAPI, []FolderChoice{{Project: "API", Path: second.Path}}, ByChoice, second.Path},
		{nil, withAPI, []FolderChoice{{Project: "api", Path: code("typo")}}, NotFound, ""},
		{nil, withAPI, []FolderChoice{{Project: "api", Skip: true}}, Skipped, ""},
	} {
		here := fresh()
		here.Projects = c.here
		p := plan(t, here, c.disk, fixture(t), ImportOptions{Folders: c.choice})
		require.Equal(t, c.by, p.Preview.Folders[0].By)
		require.Equal(t, c.path, p.Preview.Folders[0].Path)
		require.Equal(t, c.path != "", len(p.SaveTriggers) == 3)
	}
}

func TestReplacingKeepsWhatHasWorkOrIsInUse(t *testing.T) {
	here := imported(t)
	worked := checkout("worked", code("worked"), "acme/worked")
	worked.Defaults.Profile = "used"
	here.Projects = append(here.Projects, worked, checkout("bare", code("bare"), "acme/bare"))
	here.Profiles = append(here.Profiles, session.Profile{Name: "used"}, session.Profile{Name: "live"}, session.Profile{Name: "idle"})
	here.Triggers = append(here.Triggers, trigger.Trigger{ID: "extra", ProjectID: "bare", Draft: trigger.Draft{Name: "Extra"}})
	here.Worked, here.LiveProfiles = []string{"worked"}, []string{"live"}

	require.Empty(t, changes(plan(t, here, withAPI, fixture(t), ImportOptions{})))
	require.Equal(t, []string{"kept used", "kept live", "removed idle", "kept worked", "removed bare", "removed bare › Extra"},
		changes(plan(t, here, withAPI, fixture(t), ImportOptions{Replace: true})))
	require.Equal(t, []string{"kept worked", "kept bare"}, changes(plan(t, here, withAPI, fixture(t), ImportOptions{Replace: true, Sections: []SectionName{Projects}})))
	require.NotContains(t, strings.Join(changes(plan(t, here, withAPI, fixture(t), ImportOptions{Replace: true, Folders: []FolderChoice{{Project: "api", Skip: true}}})), "\n"), "api")
}

func TestAChangedTriggerIsShownKeyByKey(t *testing.T) {
	p := plan(t, imported(t), withAPI, strings.NewReplacer(`"bug"`, `"crash"`, `"assign": true`, `"assign": false`).Replace(fixture(t)), ImportOptions{})
	require.Equal(t, []Change{{Action: Changed, Name: "api › Café bugs", Fields: []FieldChange{{"filter.issues.label", "bug", "crash"}, {"writes.assign", "true", ""}}}},
		p.Preview.Sections[4].Changes)
}

var everywhere = disk{code("a"): "acme/a", code("b"): "acme/b", code("c"): "acme/c"}

// computer draws from few names, so that two computers collide often.
func computer(t *rapid.T) Here {
	here, one := fresh(), func(of ...string) string { return rapid.SampledFrom(of).Draw(t, "one") }
	here.Settings.AutoPerDay = rapid.IntRange(49, 51).Draw(t, "cap")
	here.Profiles = []session.Profile{{Name: one("work", "own"), Dir: code(one("x", "y"))}}
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 3, rapid.ID).Draw(t, "projects") {
		p := checkout(name, code(name), "acme/"+name)
		p.Defaults, p.Commands.Test = session.Choices{Model: one("", "opus"), Profile: one("", here.Profiles[0].Name)}, one("", "make", "just")
		here.Projects = append(here.Projects, p)
		if id := one("", "Lint", "Test"); id != "" {
			step := pipeline.Step{Name: "Run", Kind: pipeline.Command, Command: one("make", "just"), TimeoutSeconds: 1}
			own := pipeline.Pipeline{ID: id, Definition: pipeline.Definition{Name: id, ProjectID: one("", name), Steps: []pipeline.Step{step}}}
			here.Pipelines = put(here.Pipelines, own, func(o pipeline.Pipeline) bool { return o.ID == id })
		}
		for i := range rapid.IntRange(0, 4).Draw(t, "triggers") {
			draft, err := trigger.Draft{
				Name: one("", "Bugs"), Prompt: one("Fix it.", "Look."), AtOnce: 1,
				Filter: source.Filter{Kind: source.KindIssues, Issues: &source.IssuesFilter{Label: one("bug", "task")}},
			}.Clean("main")
			require.NoError(t, err)
			if id := one("", "ship", "Lint", "Test"); id != "" {
				draft.Runs = &pipeline.Start{Pipeline: id}
			}
			here.Triggers = append(here.Triggers, trigger.Trigger{ID: fmt.Sprint(name, i), ProjectID: name, Draft: draft})
		}
	}
	return here
}

func TestImportingTwiceChangesNothingAndTheBackupLeadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		here, text := computer(t), export(t, computer(t))
		options := ImportOptions{Replace: rapid.Bool().Draw(t, "replace"), Sections: []SectionName{Profiles, Pipelines}}
		options.Sections = append(options.Sections, rapid.SliceOf(rapid.SampledFrom(Settings.Values())).Draw(t, "sections")...)
		first := plan(t, here, everywhere, text, options)
		now := after(here, first)
		require.Zero(t, plan(t, now, everywhere, text, options).Preview.Changes)
		if !options.Replace {
			require.Zero(t, len(first.RemoveProfiles)+len(first.RemoveProjects)+len(first.RemovePipelines)+len(first.RemoveTriggers))
		}

		snapshot, err := Snapshot(here)
		require.NoError(t, err)
		back := after(now, plan(t, now, everywhere, snapshot, ImportOptions{Replace: true}))
		want, got := here.document(Settings.Values()), back.document(Settings.Values())
		require.Equal(t, want.Settings, got.Settings)
		require.ElementsMatch(t, want.Profiles, got.Profiles)
		require.ElementsMatch(t, want.Projects, got.Projects)
		require.ElementsMatch(t, want.Pipelines, got.Pipelines)
		require.ElementsMatch(t, want.Triggers, got.Triggers)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(fixture(f))
	withMacros, err := ReadFile("testdata/version-2.json")
	require.NoError(f, err)
	f.Add(withMacros)
	f.Add(`{"format":"switchboard-settings","version":1,"triggers":[{"project":"api","filter":{"kind":"ci"},"prompt":"Go"}],"folders":[{"project":"api","path":"~/code/api"}]}`)
	f.Add(`{"format":"switchboard-settings","version":1,"projects":[null],"settings":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse(text)
		var first Plan
		if err == nil {
			first, err = file.Plan(fresh(), withAPI, ImportOptions{})
		}
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid), "%v", err)
			return
		}
		here := after(fresh(), first)
		require.NoError(t, here.Settings.Validate())
		for _, p := range here.Pipelines {
			require.Equal(t, p.Has(pipeline.Command), p.Unapproved)
		}
		for _, saved := range first.SaveTriggers {
			for _, s := range saved.Draft.Steps {
				require.Equal(t, s.Kind == macro.Command, s.Unapproved)
			}
		}
		for _, p := range here.Projects {
			require.Zero(t, p.Resolve().Commands)
		}
		require.Zero(t, plan(t, here, withAPI, text, ImportOptions{}).Preview.Changes)
	})
}
