package fakegithub

import (
	"cmp"
	"crypto/rand"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Run describes a workflow run to start. The zero value is a push to the tip of the default branch.
type Run struct {
	// Workflow is the workflow's name: "CI" unless set. Its file is .github/workflows/ci.yml, and so on.
	Workflow string
	Branch   string
	// SHA is the branch's tip unless set. A branch that does not exist is made with one commit.
	SHA string
	// Event is "push" unless set, or "pull_request" for a fork.
	Event string
	// Fork makes it a run for Stranger's fork, whose Branch may be named like one of this repository's.
	// Unless SHA is set, it gets a new commit that is on no branch here.
	Fork bool
	// Actor set it off: Maintainer unless set, or Stranger for a fork.
	Actor string
	// Hidden starts it as HideRun leaves it.
	Hidden bool
}

type workflow struct {
	id         int64
	name, file string
	created    time.Time
	runs       int
}

type run struct {
	Run
	id, suiteID      int64
	number           int
	workflow         *workflow
	commit           commit
	created, updated time.Time
	attempts         []*attempt
	logsExpired      bool
}

// attempt has two jobs: lint passes at once, and test decides the run.
type attempt struct {
	number            int
	lintID, testID    int64
	started, finished time.Time
	conclusion, log   string
}

// AddWorkflow creates a workflow that has not run yet, or finds it, and returns its id.
func (r *Repo) AddWorkflow(name string) int64 {
	defer r.change()()
	return r.workflowNamed(name).id
}

// StartRun starts a run and returns its id.
func (r *Repo) StartRun(spec Run) int64 { return r.addRun(spec, "", "") }

// FailRun adds a run that has failed with log, and returns its id.
func (r *Repo) FailRun(spec Run, log string) int64 { return r.addRun(spec, "failure", log) }

func (r *Repo) addRun(spec Run, conclusion, log string) int64 {
	r.server.mu.Lock()
	spec.Branch = cmp.Or(spec.Branch, r.defaultBranch)
	r.server.mu.Unlock()
	if spec.Fork {
		spec.Event = cmp.Or(spec.Event, "pull_request")
		if spec.SHA == "" {
			name := rand.Text()
			spec.SHA = r.commit("refs/forks/"+name, r.mustGit("", "rev-parse", "HEAD"), map[string]string{"fork.txt": name})
		}
	}
	spec.Event = cmp.Or(spec.Event, "push")
	tip, found := r.readCommit(cmp.Or(spec.SHA, "refs/heads/"+spec.Branch))
	if !found && spec.SHA == "" {
		tip, found = r.readCommit(r.Commit(spec.Branch, nil))
	}
	if !found { // A run outlives a commit that was pushed over.
		tip = commit{sha: spec.SHA}
	}

	defer r.change()()
	s, w := r.server, r.workflowNamed(cmp.Or(spec.Workflow, "CI"))
	w.runs++
	n := &run{Run: spec, id: s.nextID(), suiteID: s.nextID(), number: w.runs, workflow: w, commit: tip, created: s.now()}
	r.runs = append(r.runs, n)
	r.startAttempt(n)
	if conclusion != "" {
		r.finish(n, conclusion, log)
	}
	return n.id
}

// FinishRun ends a run with a conclusion such as "success", "failure" or "cancelled". The log is what the test job's
// step printed; the download adds the runner's own lines around it. A "startup_failure" has no jobs.
func (r *Repo) FinishRun(id int64, conclusion, log string) {
	defer r.change()()
	r.finish(r.mustRun(id), conclusion, log)
}

// Rerun starts a finished run's next attempt. The run keeps its id and its place in lists.
func (r *Repo) Rerun(id int64) {
	defer r.change()()
	n := r.mustRun(id)
	if n.latest().conclusion == "" {
		panic(misuse("run %d has not finished", id))
	}
	r.startAttempt(n)
}

// ExpireLogs makes a run's logs answer 410.
func (r *Repo) ExpireLogs(id int64) {
	defer r.change()()
	r.mustRun(id).logsExpired = true
}

// HideRun leaves a run out of lists until ShowRun, as when GitHub lists it late. It still answers by id.
func (r *Repo) HideRun(id int64) {
	defer r.change()()
	r.mustRun(id).Hidden = true
}

// ShowRun lists a hidden run, in the place that its age gives it.
func (r *Repo) ShowRun(id int64) {
	defer r.change()()
	r.mustRun(id).Hidden = false
}

func (r *Repo) startAttempt(n *run) {
	s := r.server
	n.updated = s.now()
	n.attempts = append(n.attempts, &attempt{number: len(n.attempts) + 1, lintID: s.nextID(), testID: s.nextID(), started: n.updated})
}

func (r *Repo) finish(n *run, conclusion, log string) {
	a := n.latest()
	if a.conclusion != "" {
		panic(misuse("run %d has finished already", n.id))
	}
	if !slices.Contains(conclusions, conclusion) {
		panic(misuse("%q is not a conclusion", conclusion))
	}
	n.updated = r.server.now()
	a.finished, a.conclusion, a.log = n.updated, conclusion, log
}

var conclusions = strings.Fields("success failure cancelled timed_out skipped neutral action_required stale startup_failure")

func (r *Repo) workflowNamed(name string) *workflow {
	if at := slices.IndexFunc(r.workflows, func(w *workflow) bool { return w.name == name }); at >= 0 {
		return r.workflows[at]
	}
	file := url.PathEscape(strings.ToLower(strings.ReplaceAll(name, " ", "-"))) + ".yml"
	w := &workflow{id: r.server.nextID(), name: name, file: file, created: r.server.now()}
	r.workflows = append(r.workflows, w)
	return w
}

func (r *Repo) run(id int64) *run {
	if at := slices.IndexFunc(r.runs, func(n *run) bool { return n.id == id }); at >= 0 {
		return r.runs[at]
	}
	return nil
}

func (r *Repo) mustRun(id int64) *run {
	n := r.run(id)
	if n == nil {
		panic(misuse("%s has no run %d", r.name, id))
	}
	return n
}

func (n *run) latest() *attempt { return n.attempts[len(n.attempts)-1] }

func (n *run) actor() string {
	if n.Fork {
		return Stranger
	}
	return cmp.Or(n.Actor, Maintainer)
}

func statusOf(conclusion string) string {
	if conclusion == "" {
		return "in_progress"
	}
	return "completed"
}
