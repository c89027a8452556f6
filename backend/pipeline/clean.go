package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
)

// The limits of a pipeline.
const (
	MostSteps      = 20
	MostRounds     = 10
	DefaultTimeout = 600

	longestTimeout = 4 * 3600
	maxName        = 100
	maxCommand     = 4000
)

// Clean returns a definition as it is stored, or a fault that names the field, such as "steps.2.prompt".
func (d Definition) Clean() (Definition, error) {
	name, err := cleanName("name", "pipeline", d.Name)
	switch {
	case err != nil:
		return d, err
	case len(d.Steps) == 0:
		return d, fault.Field("steps", "The pipeline has no steps. Add at least one.")
	case len(d.Steps) > MostSteps:
		return d, fault.Field("steps", "A pipeline can have at most %d steps.", MostSteps)
	}
	clean := Definition{Name: name, ProjectID: d.ProjectID}
	for i, step := range d.Steps {
		if step, err = clean.next(step); err != nil {
			wrong := fault.From(err)
			return d, fault.Field(fmt.Sprintf("steps.%d.%s", i, strings.TrimPrefix(wrong.Field, "choices.")), "Step %d: %s", i+1, wrong.Message)
		}
		clean.Steps = append(clean.Steps, step)
	}
	return clean, nil
}

func cleanName(field, noun, name string) (string, error) {
	if utf8.RuneCountInString(name) > maxName || Key(name) == "" {
		return "", fault.Field(field, "Give the %s a name of up to %d characters, with a letter or a digit in it.", noun, maxName)
	}
	return prompt.Line(name, maxName), nil
}

// next cleans the step that would follow those of d.
func (d Definition) next(s Step) (clean Step, err error) {
	clean = Step{Kind: s.Kind, Wait: s.Wait}
	if clean.Name, err = cleanName("name", "step", s.Name); err != nil {
		return s, err
	}
	// Refused whatever the kind, so that no file can carry it along unnoticed.
	if err := session.ValidateMode(s.Mode); err != nil {
		return s, err
	}
	switch {
	case d.Index(clean.Name) >= 0:
		return s, fault.Field("name", "There is already a step %q. Each needs a name of its own.", clean.Name)
	case d.Has(Push):
		return s, fault.Field("kind", "Nothing can follow Push. Move this step before it.")
	}
	switch s.Kind {
	case Agent:
		err = d.agentStep(s, &clean)
	case Command:
		err = commandStep(s, &clean)
	case Push:
		if len(d.Steps) == 0 {
			err = fault.Field("kind", "Push would have nothing to push. Put a step before it.")
		}
		return clean, err
	default:
		err = fault.Field("kind", "There is no kind of step %q. Use agent, command or push.", s.Kind)
	}
	if err == nil && s.Review != nil {
		clean.Review, err = d.review(*s.Review)
	}
	return clean, err
}

func (d Definition) agentStep(s Step, clean *Step) error {
	clean.Prompt, clean.Model, clean.Effort = strings.TrimSpace(s.Prompt), strings.TrimSpace(s.Model), s.Effort
	clean.Mode, clean.ReadOnly = cmp.Or(s.Mode, agent.ModeDefault), s.ReadOnly
	if clean.ReadOnly && clean.Mode == agent.ModeAcceptEdits {
		return fault.Field("mode", "A read-only step has no edits to accept. Use default or plan.")
	}
	if s.Review != nil && clean.Mode == agent.ModePlan {
		return fault.Field("mode", "A step in plan mode ends with a plan, not with a verdict. Use default.")
	}
	fields := []string{taskField}
	for _, earlier := range d.Steps {
		fields = append(fields, resultField(earlier))
	}
	return cmp.Or(session.Choices{Model: clean.Model, Effort: clean.Effort}.Validate(), prompt.CheckNames(clean.Prompt, fields))
}

func commandStep(s Step, clean *Step) error {
	clean.Command, clean.TimeoutSeconds = strings.TrimSpace(strings.ReplaceAll(s.Command, "\r\n", "\n")), cmp.Or(s.TimeoutSeconds, DefaultTimeout)
	switch {
	case clean.Command == "" || len(clean.Command) > maxCommand || strings.ContainsRune(clean.Command, 0):
		return fault.Field("command", "Write a command of up to %d characters.", maxCommand)
	case strings.Contains(clean.Command, "{{"+taskField) || strings.Contains(clean.Command, "{{steps."):
		return fault.Field("command", "A command takes no fields, so that nobody's text reaches a shell. Use an agent's step for that.")
	case clean.TimeoutSeconds < 1 || clean.TimeoutSeconds > longestTimeout:
		return fault.Field("timeoutSeconds", "The timeout cannot be %d seconds. Use 1 to %d.", clean.TimeoutSeconds, longestTimeout)
	}
	return nil
}

func (d Definition) review(r Review) (*Review, error) {
	if strings.TrimSpace(r.BackTo) == "" {
		return &Review{}, nil
	}
	i := d.Index(r.BackTo)
	switch {
	case i < 0 || d.Steps[i].Kind != Agent:
		earlier := slices.DeleteFunc(slices.Clone(d.Steps), func(s Step) bool { return s.Kind != Agent })
		return nil, fault.Field("review.backTo", "Findings go back to an earlier agent's step, and %q is none (%d come before this one).", prompt.Line(r.BackTo, maxName), len(earlier))
	case r.Rounds < 1 || r.Rounds > MostRounds:
		return nil, fault.Field("review.rounds", "A loop needs a bound. Say how many rounds, from 1 to %d.", MostRounds)
	}
	return &Review{BackTo: d.Steps[i].Name, Rounds: r.Rounds}, nil
}
