package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"switchboard/backend/engine"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/workspace"
)

func atCommit(ref, sha string) string { return joined("@", ref, fmt.Sprintf("%.7s", sha)) }

func residentLine(r resident.Resident) string {
	warm := r.State == resident.Warm
	return joined(" · ", string(r.State), only(warm, fmt.Sprintf("%.7s", r.SHA)), only(warm, size(r.Bytes)), r.Reason)
}

func showRepos(p *printer, repos []engine.Onboarded) {
	if len(repos) == 0 {
		p.line("No repository is onboarded. Add one with `switchboard repo onboard OWNER/NAME`.")
	}
	for _, r := range repos {
		p.line("%s · %s · %s · %s", r.Repo, r.State, atCommit(r.Ref, r.SHA), r.Disk.Text)
		if r.Reason != "" && !slices.ContainsFunc(r.Residents, func(each resident.Resident) bool { return strings.HasSuffix(r.Reason, cmp.Or(each.Reason, "\n")) }) {
			p.block("  ", r.Reason)
		}
		for _, each := range r.Residents {
			p.line("  resident %d · %s", each.Number, residentLine(each))
		}
	}
}

func approveHint(r engine.Onboarded, name project.CommandName) string {
	return "switchboard project approve-command " + string(name) + " --project " + r.Repo
}

func showRepo(p *printer, r engine.Onboarded) {
	fields := []field{
		{"Repository", r.Repo}, {"State", joined(" · ", string(r.State), r.Reason)}, {"Ref", atCommit(r.Ref, r.SHA)},
		{"Project", r.Project + " in " + r.Path}, {"Detected", r.Toolchain},
	}
	for _, name := range project.Install.Values() {
		line := cmp.Or(r.Commands.Line(name), "none")
		if slices.Contains(r.Unapproved, name) {
			line += "\nNot approved. Run `" + approveHint(r, name) + "`."
		}
		fields = append(fields, field{capital(name), line})
	}
	fields = append(fields, field{"Residents", only(r.WarmResidents > 0, fmt.Sprintf("%d requested, %d registered", r.WarmResidents, len(r.Residents)))})
	for _, each := range r.Residents {
		fields = append(fields, field{"Resident " + strconv.Itoa(each.Number), residentLine(each)})
	}
	p.fields(append(fields, field{"Disk", strings.TrimPrefix(r.Disk.Text, "disk ")})...)
}

func showLog(p *printer, lines []string) { p.block("  ", strings.Join(lines, "\n")) }

// repoProgress prints what is new of a repository that is being warmed.
type repoProgress struct {
	*printer
	reason string
	// printed counts the lines that were shown of each worktree, by its folder.
	printed map[string]int
	// last has the folder that each resident was last seen warming, by its number.
	last map[int]string
}

func (p *repoProgress) show(r engine.Onboarded) {
	if p.printed == nil {
		p.printed, p.last = map[string]int{}, map[int]string{}
	}
	if r.Busy && r.Reason != p.reason && r.Reason != "" {
		p.line("%s: %s", r.Repo, r.Reason)
	}
	p.reason = r.Reason
	for _, each := range r.Residents {
		if each.State == resident.Warming && each.Path != "" {
			p.last[each.Number] = each.Path
		}
		// One that has failed has no folder any more, and its last lines say why.
		if path := p.last[each.Number]; path != "" || each.State == resident.Failed {
			key := fmt.Sprint(each.Number, path)
			showLog(p.printer, each.Log[len(each.Log)-min(len(each.Log), max(0, each.Logged-p.printed[key])):])
			p.printed[key] = max(p.printed[key], each.Logged)
		}
	}
}

// showOffboarding gives no state or disk for a repository that is gone from the list.
func showOffboarding(p *printer, plan engine.RepoPlan) {
	if showRepoPlan(p, plan, "Offboarded %s. This plan was carried out:"); plan.DryRun {
		showPlanState(p, plan)
	}
}

func showRebuild(p *printer, plan engine.RepoPlan) {
	showRepoPlan(p, plan, "Rebuilding %s, by this plan:")
	showPlanState(p, plan)
}

func showPlanState(p *printer, plan engine.RepoPlan) {
	p.line("%s · %s · %s", plan.Repo, plan.State, plan.Disk.Text)
}

func showRepoPlan(p *printer, plan engine.RepoPlan, heading string) {
	if plan.DryRun {
		heading = "A dry run: nothing was changed. The plan for %s:"
	}
	p.line(heading, plan.Repo)
	for _, step := range plan.Steps {
		p.line("  - %s", step)
	}
	p.line("What stays:")
	for _, kept := range plan.Keeps {
		p.line("  - %s", kept)
	}
}

func showWorkload(p *printer, load engine.Workload) {
	p.line("%s · resident %d · %s · %s", load.Repo, load.Resident, load.State, load.Disk.Text)
	table(p, load.Worktrees, "No session has a worktree from it.", "SESSION,TITLE,BRANCH,STATE", func(w workspace.Workspace) []string {
		return []string{cmp.Or(w.SessionID, "unknown"), w.SessionTitle, w.Branch, cmp.Or(only(w.InUse, "live"), "ended")}
	})
	if load.Complete {
		p.line("The count is complete: %s, %d live.", count(len(load.Worktrees), "worktree"), load.Live)
	} else {
		p.line("The count is not complete: %d live, and %s whose owner is unknown.", load.Live, count(load.Unknown, "worktree"))
	}
}

func showRepoRun(p *printer, run engine.RepoRun) {
	if p.block("", run.Output); !run.Failed {
		p.line("%s", run.Message)
	}
	p.line("%s", joined(" · ", atCommit(run.Repo, run.SHA), only(run.Resident > 0, "resident "+strconv.Itoa(run.Resident)), run.Disk.Text))
}
