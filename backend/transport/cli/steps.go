package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/condition"
	"switchboard/backend/fault"
	"switchboard/backend/macro/stepfile"
	"switchboard/backend/trigger"
)

// macroFlags are a macro's steps, and any trigger's Only if.
type macroFlags struct {
	steps        string
	onlyIf, says []string
}

func (f *macroFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.steps, "steps", "", "macro: a JSON or YAML `FILE` with the list of steps, or - for standard input")
	flags.StringArrayVar(&f.onlyIf, "only-if", nil, "only if this `EXPR` over the event is true, such as 'event.title contains \"crash\"'; repeat for more")
	flags.StringArrayVar(&f.says, "only-if-resource", nil, "only if an MCP resource says so, as '`SERVER URI EXPR`'; repeat for more")
}

func (f *macroFlags) apply(c *call, d *trigger.Draft) (err error) {
	if c.given("steps") {
		file := os.Stdin
		if f.steps != "-" {
			if file, err = os.Open(f.steps); err != nil {
				return fault.New(fault.Invalid, "The steps cannot be read: %v. Check the path.", err)
			}
			defer func() { _ = file.Close() }()
		}
		if d.Steps, err = stepfile.Read(file); err != nil {
			return err
		}
	}
	if !c.given("only-if") && !c.given("only-if-resource") {
		return nil
	}
	// Each flag replaces the conditions of its own kind.
	var all []condition.Condition
	for _, had := range d.OnlyIf {
		if had.Server == "" && !c.given("only-if") || had.Server != "" && !c.given("only-if-resource") {
			all = append(all, had)
		}
	}
	for _, text := range f.onlyIf {
		if text != "" {
			all = append(all, condition.Condition{Expression: text})
		}
	}
	for _, text := range f.says {
		server, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
		resource, expression, whole := strings.Cut(strings.TrimSpace(rest), " ")
		if whole {
			all = append(all, condition.Condition{Server: server, Resource: resource, Expression: expression})
		} else if text != "" {
			return usage(`--only-if-resource takes a server, an address and an expression in one argument: 'ci ci://freeze json.frozen == false'.`)
		}
	}
	d.OnlyIf = all
	return nil
}

// macroFields are the rows that `trigger show` has for Only if and steps.
func macroFields(d trigger.Draft) (fields []field) {
	for _, c := range d.OnlyIf {
		fields = append(fields, field{"Only if", c.String()})
	}
	for i, s := range d.Steps {
		notes := joined(", ", only(s.Name != "", "called "+s.Name), only(s.Project != "", "in the project "+s.Project), s.Choices.Model, string(s.Choices.Mode),
			only(s.Unattended, "without stopping for me"), only(s.AutoPush, "opening the pull request without me"),
			only(s.TimeoutSeconds > 0, fmt.Sprintf("at most %d s", s.TimeoutSeconds)), only(s.Unapproved, "awaits approval"))
		fields = append(fields, field{fmt.Sprint("Step ", i+1), s.Describe() + only(notes != "", "\n("+notes+")")})
	}
	return fields
}
