package macro

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"switchboard/backend/fault"
	"switchboard/backend/pipeline"
	"switchboard/backend/placeholder"
	"switchboard/backend/prompt"
	"switchboard/backend/workspace"
)

const (
	mostSteps      = 30
	maxName        = 60
	defaultTimeout = 60
	mostTimeout    = 3600
)

// Clean returns steps as they are stored, or a fault about a field such as steps[1].url. fields are those of the
// trigger's events.
func Clean(steps []Step, fields []string) ([]Step, error) {
	if len(steps) > mostSteps {
		return nil, fault.Field("steps", "A macro can have at most %d steps, and this one has %d. Split it in two.", mostSteps, len(steps))
	}
	names := placeholder.EventNames(fields)
	clean := make([]Step, len(steps))
	for i, s := range steps {
		s = s.trimmed()
		if err := s.check(names); err != nil {
			return nil, At(i, err)
		}
		if s.Kind.HasResult() {
			if slices.Contains(names, s.ResultName(i)) {
				return nil, At(i, fault.Field("name", "An earlier step is called %s too. Give each its own name.", s.Name))
			}
			names = append(names, s.ResultName(i))
		}
		clean[i] = s
	}
	return clean, nil
}

// At makes a fault about a step's field one about the macro.
func At(index int, err error) error {
	f := fault.From(err)
	if f.Kind == fault.Internal {
		return err
	}
	return fault.Field(fmt.Sprintf("steps[%d].%s", index, cmp.Or(f.Field, "kind")), "Step %d: %s", index+1, f.Message)
}

// trimmed keeps what the step's kind needs.
func (s Step) trimmed() Step {
	trim := strings.TrimSpace
	out := Step{Kind: Action(strings.ToLower(trim(string(s.Kind)))), Name: pipeline.Key(s.Name), TimeoutSeconds: s.TimeoutSeconds}
	switch out.Kind {
	case Notify:
		out.Title, out.Body = trim(s.Title), trim(s.Body)
	case Read:
		out.Server, out.Resource = trim(s.Server), trim(s.Resource)
	case Call:
		out.Server, out.Tool, out.Arguments = trim(s.Server), trim(s.Tool), cmp.Or(trim(s.Arguments), "{}")
	case Command:
		out.Command, out.Stdin, out.Dir, out.Unapproved = trim(s.Command), s.Stdin, trim(s.Dir), s.Unapproved
		out.Args, out.Env = append(out.Args, s.Args...), append(out.Env, s.Env...)
	case Open:
		out.URL = trim(s.URL)
	case Session:
		out.Project, out.Prompt, out.Choices = trim(s.Project), trim(s.Prompt), s.Choices
	case Pipeline:
		out.Project, out.Prompt, out.Choices = trim(s.Project), trim(s.Prompt), s.Choices
		out.Pipeline, out.Leave = trim(s.Pipeline), s.Leave
	}
	return out
}

func (s Step) check(names []string) error {
	switch {
	case !slices.Contains(s.Kind.Values(), s.Kind):
		return fault.Field("kind", "There is no kind of step %q. Use notify, read, call, command, open, session or pipeline.", prompt.Line(string(s.Kind), 40))
	case utf8.RuneCountInString(s.Name) > maxName:
		return fault.Field("name", "A step's name can have at most %d characters.", maxName)
	case s.Name != "" && strings.Trim(s.Name, "0123456789") == "":
		return fault.Field("name", "A number stands for the step in that place. Use a name with a letter in it.")
	case s.TimeoutSeconds < 0 || s.TimeoutSeconds > mostTimeout:
		return fault.Field("timeoutSeconds", "A step cannot have %d seconds. Use a number from 1 to %d.", s.TimeoutSeconds, mostTimeout)
	case utf8.RuneCountInString(s.Describe()) > prompt.MaxLength+maxName:
		return fault.Field("kind", "The step is longer than the limit of 100,000 characters. Put the long part in a file.")
	}
	need := func(field, text, ask string) error {
		if text == "" {
			return fault.Field(field, "%s", ask)
		}
		return nil
	}
	server := need("server", s.Server, "Say which server. `switchboard server list` shows them.")
	switch s.Kind {
	case Notify:
		return cmp.Or(need("title", s.Title, "The notification needs a title."), placeholder.Check("title", s.Title, names), placeholder.Check("body", s.Body, names))
	case Read:
		return cmp.Or(server, need("resource", s.Resource, "Give the address of the resource to read."), placeholder.Check("resource", s.Resource, names))
	case Call:
		return cmp.Or(server, need("tool", s.Tool, "Say which tool to call."), fixed("tool", s.Tool), placeholder.CheckJSON("arguments", s.Arguments, names))
	case Command:
		return cmp.Or(need("command", s.Command, "Name the program to run."), s.checkCommand(names))
	case Open:
		return cmp.Or(need("url", s.URL, "Give the web address to open."), placeholder.CheckWeb("url", s.URL, names))
	case Pipeline:
		if s.Choices.Workspace == workspace.Folder {
			return fault.Field("choices.workspace", "A pipeline works in a new worktree, not in the project folder.")
		}
		if err := need("pipeline", s.Pipeline, "Say which pipeline. `switchboard pipeline list` shows them."); err != nil {
			return err
		}
	case Session:
	}
	return cmp.Or(prompt.Check("prompt", s.Prompt), placeholder.Check("prompt", s.Prompt, names), s.Choices.Validate())
}

// fixed refuses a value where it would decide what is done.
func fixed(field, text string) error {
	if refs := placeholder.Refs(text); len(refs) > 0 {
		return fault.Field(field, "%s may not pick the %s. Write that out.", prompt.Line(refs[0].Written, 80), field)
	}
	return nil
}
