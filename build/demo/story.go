package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/tools/txtar"

	"switchboard/backend/testkit/fakegithub"
	model "switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

//go:embed project.txtar
var project []byte

const label = "agent"

// story is what happens on GitHub, and what the model does about it.
type story struct {
	*stage.Stage
	files map[string]string
	told  int
}

// scene makes one thing happen on GitHub, and says what.
type scene func(*story, context.Context) (string, error)

var scenes = []scene{(*story).labelPinnedNotes, (*story).breakMain, (*story).labelUploads, (*story).labelStrangersIssue}

// newStory fills the stage's repository, and lets its agents run Go.
func newStory(ctx context.Context, s *stage.Stage) (*story, error) {
	st := &story{Stage: s, files: map[string]string{}}
	for _, file := range txtar.Parse(project).Files {
		st.files[file.Name] = string(file.Data)
	}
	s.Repo.Commit("main", st.files)
	s.Repo.AddWorkflow("CI")
	s.Repo.AddLabel(label)
	s.Model.On("", model.Say("The model in this demo is a script, and it has no lines for that. Press Enter in the terminal for another event."))

	// With the developer's build cache, the agent's `go test` need not compile the standard library.
	out, err := exec.CommandContext(ctx, "go", "env", "GOROOT", "GOCACHE").Output()
	if err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	root, cache, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	s.Setenv("GOCACHE="+cache, "GOTOOLCHAIN=local")
	if err := os.Symlink(filepath.Join(root, "bin", "go"), filepath.Join(s.Sandbox.Bin, "go")); err != nil {
		return nil, err
	}
	return st, st.pull(ctx)
}

func (st *story) run(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, filepath.Join(st.Sandbox.Bin, program), args...)
	cmd.Dir, cmd.Env = st.Checkout, st.Env()
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (st *story) pull(ctx context.Context) error {
	if out, err := st.run(ctx, "git", "pull", "--ff-only"); err != nil {
		return fmt.Errorf("git pull: %w\n%s", err, out)
	}
	return nil
}

// next plays the next scene. There is always one more.
func (st *story) next(ctx context.Context) (string, error) {
	st.told++
	if st.told > len(scenes) {
		return st.labelReleaseNotes(st.told - len(scenes)), nil
	}
	return scenes[st.told-1](st, ctx)
}

func say(text string) model.Step { return model.SaySlowly(text, 6, 25*time.Millisecond) }

// labelled opens and labels an issue, on which the model will take these steps.
func (st *story) labelled(issue fakegithub.Issue, steps ...model.Step) string {
	st.Model.On(issue.Title, steps...)
	number := st.Repo.OpenIssue(issue)
	st.Repo.Label(number, label)
	return fmt.Sprintf("Issue #%d, %q, gets the label %q.", number, issue.Title, label)
}

func (st *story) labelPinnedNotes(context.Context) (string, error) {
	return st.labelled(fakegithub.Issue{
		Author: fakegithub.Teammate,
		Title:  "Pinned notes lose their order",
		Body:   "With more than a dozen notes, pinning one shuffles the others. They should stay in the order that they had.",
	},
		say("I'll start with the code that orders notes."),
		model.Read("notes/order.go"),
		say("`Order` uses `sort.Slice`, which is not stable. Short lists hide that, because they are sorted by insertion."),
		model.Edit("notes/order.go", "sort.Slice(", "sort.SliceStable("),
		model.Bash("go test ./notes/..."),
		say("`Order` now sorts stably, so notes keep their places among the pinned and among the rest. The change is on this session's branch."),
	), nil
}

func (st *story) breakMain(ctx context.Context) (string, error) {
	const (
		file  = "export/format.go"
		right = "\treturn r.At.UTC().Format(layout)\n}\n\nfunc formatTime(r Row) string {\n\treturn r.At.Format(layout)\n"
		wrong = "\treturn formatTime(r)\n}\n\nfunc formatTime(r Row) string {\n\treturn r.At.UTC().Format(layout)\n"
	)
	st.Repo.Commit("main", map[string]string{file: strings.Replace(st.files[file], right, wrong, 1)})
	if err := st.pull(ctx); err != nil {
		return "", err
	}
	log, _ := st.run(ctx, "go", "test", "./...")
	if !strings.Contains(log, "--- FAIL: TestExportKeepsZone") {
		return "", errors.New("the demo's test did not fail as its story needs:\n" + log)
	}
	st.Model.On("TestExportKeepsZone",
		say("The log ends at `TestExportKeepsZone`: it expects `+02:00` and gets `Z`. The last commit converts every time to UTC before formatting."),
		model.Read(file),
		model.Read("export/format_test.go"),
		model.Edit(file, wrong, right),
		say("Sorting needs UTC, the output does not. I moved the conversion into the sort key and will run the tests."),
		model.Bash("go test ./export/..."),
		say("Rows are still sorted by instant, and each keeps its own time zone again. The fix is on this session's branch."),
	)
	st.Repo.FailRun(fakegithub.Run{}, log)
	return "A push breaks a test, and CI fails on main.", nil
}

func (st *story) labelUploads(context.Context) (string, error) {
	return st.labelled(fakegithub.Issue{
		Title: "Retry uploads after a timeout",
		Body:  "One slow answer from storage fails the whole upload. Try up to three times, but only after a timeout.",
	},
		model.Read("upload/send.go"),
		say("`Send` gives up on the first error. I'll retry timeouts only, since other errors would just repeat."),
		model.Edit("upload/send.go", "package upload\n", "package upload\n\nimport \"os\"\n\nconst attempts = 3\n"),
		model.Edit("upload/send.go", "\treturn put()\n", "\terr := put()\n\tfor i := 1; i < attempts && os.IsTimeout(err); i++ {\n\t\terr = put()\n\t}\n\treturn err\n"),
		model.Bash("go vet ./upload/..."),
		say("An upload now gets three attempts when storage times out, and one otherwise."),
	), nil
}

func (st *story) labelStrangersIssue(context.Context) (string, error) {
	return st.labelled(fakegithub.Issue{
		Author: fakegithub.Stranger,
		Title:  "Please add a dark mode",
		Body:   "The white background is hard to read at night.",
	},
		model.Read("README.md"),
		say("This repository is only the service and draws nothing, so there is nothing to change here."),
	) + " A stranger wrote it, so the trigger skips it. Its list of events offers Start anyway.", nil
}

func (st *story) labelReleaseNotes(minor int) string {
	version := fmt.Sprintf("1.%d.0", minor)
	return st.labelled(fakegithub.Issue{Title: "Start the release notes for " + version, Body: "An outline in docs/releases is enough."},
		model.Read("README.md"),
		model.Write("docs/releases/"+version+".md", "# "+version+"\n\n## Notes\n\n## Export\n\n## Uploads\n"),
		say("The outline has a section for each part of the service."),
	)
}
