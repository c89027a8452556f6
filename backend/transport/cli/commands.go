package cli

import (
	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/project"
)

// commandFields shows a project's command table, with the origin of each line that the user did not type.
func commandFields(p project.Project) (fields []field) {
	for _, name := range project.Install.Values() {
		line := p.InForce.Commands.Line(name)
		if offered := p.InForce.Offered.Line(name); offered != "" {
			origin, standing := "Imported", "approved."
			if p.InForce.Detected.Line(name) != "" {
				origin = "Detected"
			} else if p.Commands.Line(name) == "" {
				origin = "From " + project.SharedFile
			}
			if line == "" {
				standing = "not approved. Run `switchboard project approve-command " + string(name) + "`."
			}
			line = offered + "\n" + origin + ", " + standing
		}
		fields = append(fields, field{capital(name), line})
	}
	return fields
}

func approveCommand() *cobra.Command {
	var in engine.ApproveCommand
	cmd := command("approve-command NAME", "Allow an install, test or build command that came from a file to run, as it is now", func(c *call) (p project.Project, err error) {
		if in.Command, err = oneOf("NAME", c.args[0], in.Command.Values()...); err != nil {
			return p, err
		}
		if p, err = c.project(in.ID); err != nil {
			return p, err
		}
		if in.ID = p.ID; !in.Withdraw && !c.given("line") {
			if in.Line = p.InForce.Offered.Line(in.Command); in.Line == "" {
				return p, fault.New(fault.NotFound, "%s has no %s command from a file. `switchboard project show` shows its commands.", p.Name, in.Command)
			}
			if err := c.askAboutLine(in.Line); err != nil {
				return p, err
			}
		}
		return do(c, api.ApproveCommand, in)
	}, func(p *printer, shown project.Project) { p.fields(commandFields(shown)...) })
	projectFlag(cmd, &in.ID)
	cmd.Flags().StringVar(&in.Line, "line", "", "approve exactly this `LINE`, without asking")
	cmd.Flags().BoolVar(&in.Withdraw, "withdraw", false, "withdraw the approval")
	return cmd
}

func (c *call) askAboutLine(line string) error {
	c.err.block("    ", line)
	if c.person == nil {
		return fault.New(fault.Confirm, "Nothing was approved, since there is no terminal to ask on. Read the line above, and pass it with --line.")
	}
	yes, err := c.confirm("Let this run on this computer?")
	if err == nil && !yes {
		err = fault.New(fault.Confirm, "Nothing was approved.")
	}
	return err
}
