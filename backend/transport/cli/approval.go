package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/approval"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
)

func sessionCheckoutFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "session", "", "read this `SESSION`'s workspace in place of the project's folder")
}

// review reads what the command's project, or a session's workspace, would run. Empty groups are left out.
func (c *call) review(session string) (engine.ReviewContent, []engine.Reviewed, error) {
	checkout := engine.ReviewContent{Session: session}
	if session == "" {
		p, err := c.project(c.optionalID())
		if err != nil {
			return checkout, nil, err
		}
		checkout.Project = p.ID
	} else if len(c.args) > 0 {
		return checkout, nil, usage("Give a project's ID or --session, not both.")
	}
	groups, err := do(c, api.ReviewContent, checkout)
	return checkout, slices.DeleteFunc(groups, engine.Reviewed.Empty), err
}

func approvals() *cobra.Command {
	var session string
	cmd := command("approvals [ID]", "Show what the repository's agent settings and git hooks would run", func(c *call) ([]engine.Reviewed, error) {
		_, groups, err := c.review(session)
		return groups, err
	}, showReviewed)
	sessionCheckoutFlag(cmd, &session)
	return cmd
}

type approved struct {
	Approved []engine.Reviewed `json:"approved"`
}

func approve() *cobra.Command {
	var session, digest string
	cmd := command("approve [ID]", "Allow the repository's agent settings or git hooks to run, as they are now", func(c *call) (done approved, err error) {
		checkout, groups, err := c.review(session)
		if err != nil {
			return done, err
		}
		if c.given("digest") {
			groups = slices.DeleteFunc(groups, func(g engine.Reviewed) bool { return g.Digest != digest })
			if len(groups) == 0 {
				return done, fault.New(fault.Conflict, "Nothing in the repository has that digest, so it may have changed. Read it again with `switchboard project approvals`.")
			}
		} else if groups, err = c.askAbout(groups); err != nil {
			return done, err
		}
		for _, g := range groups {
			if _, err := do(c, api.Approve, engine.Approve{ReviewContent: checkout, Group: g.Name, Digest: g.Digest}); err != nil {
				return done, err
			}
			g.Approved = true
			done.Approved = append(done.Approved, g)
		}
		return done, nil
	}, func(p *printer, done approved) {
		if len(done.Approved) == 0 {
			p.line("Nothing waits for approval.")
		}
		for _, g := range done.Approved {
			if digest != "" { // Otherwise it was shown with the question.
				showGroup(p, g)
			}
			p.line("Approved the %s. Any change to them needs approval again.", groupTitle(g.Name))
		}
	})
	sessionCheckoutFlag(cmd, &session)
	cmd.Flags().StringVar(&digest, "digest", "", "approve the content with this `DIGEST` from \"project approvals\", without asking")
	return cmd
}

// askAbout shows each group that is not approved yet, and returns those that the person says yes to.
func (c *call) askAbout(groups []engine.Reviewed) (wanted []engine.Reviewed, err error) {
	groups = slices.DeleteFunc(groups, func(g engine.Reviewed) bool { return g.Approved })
	if len(groups) == 0 {
		return nil, nil
	}
	if c.person == nil {
		showReviewed(c.err, groups)
		return nil, fault.New(fault.Confirm, "Nothing was approved, since there is no terminal to ask on. Read the content above, and pass its digest with --digest.")
	}
	for _, g := range groups {
		showGroup(c.err, g)
		yes, err := c.confirm("Let these %s run on this computer?", groupTitle(g.Name))
		if err != nil {
			return nil, err
		}
		if yes {
			wanted = append(wanted, g)
		}
	}
	if len(wanted) == 0 {
		return nil, fault.New(fault.Confirm, "Nothing was approved.")
	}
	return wanted, nil
}

type revoked struct {
	Revoked []approval.GroupName `json:"revoked"`
}

func revoke() *cobra.Command {
	var name approval.GroupName
	cmd := command("revoke [ID]", "Withdraw a project's approvals", func(c *call) (revoked, error) {
		names := name.Values()
		if c.given("group") {
			if _, err := oneOf("--group", string(name), names...); err != nil {
				return revoked{}, err
			}
			names = []approval.GroupName{name}
		}
		p, err := c.project(c.optionalID())
		for i := 0; err == nil && i < len(names); i++ {
			_, err = do(c, api.Revoke, engine.Revoke{Project: p.ID, Group: names[i]})
		}
		return revoked{names}, err
	}, func(p *printer, done revoked) {
		for _, name := range done.Revoked {
			p.line("The repository's %s need approval again.", groupTitle(name))
		}
	})
	wordFlag(cmd, &name, "group", "only the agent settings, or only the git hooks", name.Values()...)
	return cmd
}

func groupTitle(name approval.GroupName) string {
	if name == approval.GroupHooks {
		return "git hooks"
	}
	return "agent settings"
}

func showReviewed(p *printer, groups []engine.Reviewed) {
	if len(groups) == 0 {
		p.line("The repository has no agent settings or git hooks.")
	}
	for _, g := range groups {
		showGroup(p, g)
	}
}

func showGroup(p *printer, g engine.Reviewed) {
	p.line("The repository's %s (%sapproved)", groupTitle(g.Name), only(!g.Approved, "not "))
	for _, item := range g.Items {
		p.line("  %s, in %s", joined(" ", string(item.Kind), item.Name), item.File)
		if item.Kind != approval.ItemGitHook { // A hook's script follows as a file.
			p.block(quoted, item.Value)
		}
	}
	for _, file := range g.Files {
		p.line("  file %s (%s)", file.Path, size(file.Bytes))
		p.block(quoted, file.Content)
		if file.Truncated {
			p.line("  Not all of this file is shown. Read it before you approve.")
		}
	}
	if g.Incomplete {
		p.line("  These scripts name more scripts than were followed.")
	}
	p.line("  digest %s", g.Digest)
	p.gap()
}
