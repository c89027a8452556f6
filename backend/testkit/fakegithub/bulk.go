package fakegithub

import "cmp"

// AddRun adds a run that has ended, on a commit that the repository need not have. It asks git nothing, so that
// thousands take no time.
func (r *Repo) AddRun(spec Run, conclusion string) int64 {
	defer r.change()()
	spec.Branch, spec.Event = cmp.Or(spec.Branch, r.defaultBranch), cmp.Or(spec.Event, "push")
	s, w := r.server, r.workflowNamed(cmp.Or(spec.Workflow, "CI"))
	w.runs++
	n := &run{Run: spec, id: s.nextID(), suiteID: s.nextID(), number: w.runs, workflow: w, commit: commit{sha: spec.SHA}, created: s.now()}
	r.runs = append(r.runs, n)
	r.startAttempt(n)
	r.finish(n, conclusion, "")
	return n.id
}
