package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/store"
)

func repoCommands() *cobra.Command {
	return completeIDs(group("repo", "Onboard repositories, and keep their worktrees warm",
		onboardRepo(),
		paged("list", "List the onboarded repositories", func(c *call, page store.Page) (store.List[engine.Onboarded], error) {
			return do(c, api.ListRepos, page)
		}, func(r engine.Onboarded) string { return r.ID }, showRepos),
		showRepoCommand(), reconfigureRepo(), offboardRepo(), rebuildRepo(), repoWorkload(),
		runInResident("test", api.TestRepo), runInResident("build", api.BuildRepo),
	), api.ListRepos, func(r engine.Onboarded) (string, string) { return r.Repo, string(r.State) })
}

// repoFlags adds the flags of a repository's settings, and returns the function that reads them.
func repoFlags(cmd *cobra.Command) func(*call) engine.RepoSettings {
	ref := cmd.Flags().String("ref", "", "the `BRANCH` to keep warm and to start sessions from (default: the repository's own default)")
	install := cmd.Flags().String("install", "", "the shell `LINE` that installs dependencies (default: detected)")
	test := cmd.Flags().String("test", "", "the shell `LINE` that runs the tests (default: detected)")
	build := cmd.Flags().String("build", "", "the shell `LINE` that builds (default: detected)")
	warm := cmd.Flags().Int("warm-residents", 1, "keep `N` worktrees warm")
	timeout := cmd.Flags().Duration("install-timeout", 20*time.Minute, "stop a resident's install after this `DURATION`")
	return func(c *call) engine.RepoSettings {
		return engine.RepoSettings{
			Ref: *ref, Install: ifGiven(c, "install", *install), Test: ifGiven(c, "test", *test), Build: ifGiven(c, "build", *build),
			WarmResidents: ifGiven(c, "warm-residents", *warm), InstallSeconds: ifGiven(c, "install-timeout", int(timeout.Seconds())),
		}
	}
}

func waitFlag(cmd *cobra.Command, into *bool) {
	cmd.Flags().BoolVar(into, "wait", false, "show progress, and return when it is warm or has failed")
}

func residentFlag(cmd *cobra.Command, into *int, otherwise string) {
	cmd.Flags().IntVar(into, "resident", 0, "the resident's `NUMBER` in the list ("+otherwise+")")
}

func onboardRepo() *cobra.Command {
	var (
		noResident, wait bool
		settings         func(*call) engine.RepoSettings
	)
	cmd := command("onboard OWNER/NAME", "Register a repository, cloning it if no project has it, and keep a worktree warm", func(c *call) (engine.Onboarded, error) {
		r, err := do(c, api.OnboardRepo, engine.Onboard{Repo: c.args[0], NoResident: noResident, RepoSettings: settings(c)})
		if c.warn(r.Warning); err == nil && c.person != nil && len(r.Unapproved) > 0 {
			r, err = c.offerCommands(r)
		}
		if err != nil {
			return r, err
		}
		return c.settleRepo(r, wait)
	}, showRepo)
	settings = repoFlags(cmd)
	cmd.Flags().BoolVar(&noResident, "no-resident", false, "only register it: keep nothing warm")
	waitFlag(cmd, &wait)
	return cmd
}

// offerCommands asks the person at the terminal about the lines that wait for approval.
func (c *call) offerCommands(r engine.Onboarded) (engine.Onboarded, error) {
	for _, name := range r.Unapproved {
		c.err.block("    ", string(name)+": "+r.Commands.Line(name))
	}
	if yes, err := c.confirm("Let these run on this computer?"); !yes {
		return r, err
	}
	for _, name := range r.Unapproved {
		if _, err := do(c, api.ApproveCommand, engine.ApproveCommand{ID: r.ID, Command: name, Line: r.Commands.Line(name)}); err != nil {
			return r, err
		}
	}
	return do(c, api.GetRepo, engine.RepoRef{Repo: r.ID})
}

func reconfigureRepo() *cobra.Command {
	var (
		wait     bool
		settings func(*call) engine.RepoSettings
	)
	cmd := command("reconfigure REPO", "Change a repository's commands, ref or count of warm residents", func(c *call) (r engine.Onboarded, err error) {
		if err := c.needChange(); err != nil {
			return r, err
		}
		r, err = do(c, api.ReconfigureRepo, engine.ReconfigureRepo{Repo: c.args[0], RepoSettings: settings(c)})
		if c.warn(r.Warning); err != nil || !wait {
			return r, err
		}
		return c.settleRepo(r, wait)
	}, showRepo)
	settings = repoFlags(cmd)
	waitFlag(cmd, &wait)
	return cmd
}

func showRepoCommand() *cobra.Command {
	var wait, log bool
	cmd := command("show REPO", "Show a repository with its commands and residents", func(c *call) (engine.Onboarded, error) {
		r, err := do(c, api.GetRepo, engine.RepoRef{Repo: c.args[0]})
		if err != nil || !wait {
			return r, err
		}
		return c.settleRepo(r, wait)
	}, func(p *printer, r engine.Onboarded) {
		showRepo(p, r)
		for _, each := range r.Residents {
			if log && len(each.Log) > 0 {
				p.gap()
				p.line("Log of resident %d:", each.Number)
				showLog(p, each.Log)
			}
		}
	})
	cmd.Flags().BoolVar(&log, "log", false, "add each resident's provisioning log")
	waitFlag(cmd, &wait)
	return cmd
}

var errSettled = errors.New("the repository has settled")

// settleRepo waits if asked to, and has the command fail unless the repository is ready or on its way.
func (c *call) settleRepo(r engine.Onboarded, wait bool) (engine.Onboarded, error) {
	if wait && r.Busy {
		progress := repoProgress{printer: c.err}
		id, warning := r.ID, r.Warning
		err := c.Watch(c.ctx, func(batch feed.Batch) (err error) {
			if !op.Touches(batch, feed.Residents, feed.Projects, feed.Settings) {
				return nil
			}
			if r, err = do(c, api.GetRepo, engine.RepoRef{Repo: id}); err != nil {
				return err
			}
			if progress.show(r); !r.Busy {
				return errSettled
			}
			return nil
		})
		if r.Warning = warning; !errors.Is(err, errSettled) {
			return r, err
		}
	}
	switch {
	case r.State == resident.RepoFailed || wait && r.State == resident.RepoDegraded:
		c.failure = fault.New(fault.Conflict, "%s is not warm. %s", r.Repo, r.Reason)
	case wait && r.State == resident.RepoOnboarding:
		c.failure = fault.New(fault.NeedsUser, "%s is not warm. %s Run `%s`.", r.Repo, r.Reason, approveHint(r, project.Install))
	}
	return r, nil
}

func offboardRepo() *cobra.Command {
	var in engine.Offboard
	cmd := command("offboard REPO", "Remove a repository's registration and residents; its checkout and sessions stay", func(c *call) (engine.RepoPlan, error) {
		in.Repo = c.args[0]
		return do(c, api.OffboardRepo, in)
	}, showOffboarding)
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "only show the plan")
	return cmd
}

func rebuildRepo() *cobra.Command {
	var (
		in   engine.Rebuild
		wait bool
	)
	cmd := command("rebuild REPO", "Warm a resident again from scratch", func(c *call) (engine.RepoPlan, error) {
		in.Repo = c.args[0]
		plan, err := do(c, api.RebuildRepo, in)
		if err != nil || !wait || in.DryRun {
			return plan, err
		}
		r, err := do(c, api.GetRepo, engine.RepoRef{Repo: in.Repo})
		if err == nil {
			r, err = c.settleRepo(r, wait)
		}
		plan.State, plan.Disk = r.State, r.Disk
		return plan, err
	}, showRebuild)
	residentFlag(cmd, &in.Resident, "needed when there are several")
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "only show the plan")
	waitFlag(cmd, &wait)
	return cmd
}

func repoWorkload() *cobra.Command {
	var in engine.ResidentRef
	cmd := command("workload REPO", "Show the sessions that took their worktree from a resident", func(c *call) (engine.Workload, error) {
		in.Repo = c.args[0]
		return do(c, api.RepoWorkload, in)
	}, showWorkload)
	residentFlag(cmd, &in.Resident, "default: 1")
	return cmd
}

func runInResident(name string, operation op.Op[engine.ResidentRef, engine.RepoRun]) *cobra.Command {
	var in engine.ResidentRef
	cmd := command(name+" REPO", "Run the "+name+" command in a warm worktree, which is then replaced", func(c *call) (engine.RepoRun, error) {
		in.Repo = c.args[0]
		run, err := do(c, operation, in)
		if run.Failed {
			c.failure = fault.New(fault.Conflict, "%s", run.Message)
		}
		return run, err
	}, showRepoRun)
	residentFlag(cmd, &in.Resident, "default: any that is warm")
	return cmd
}
