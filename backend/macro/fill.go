package macro

import (
	"cmp"
	"slices"
	"strings"

	"switchboard/backend/placeholder"
	"switchboard/backend/prompt"
	"switchboard/backend/source"
)

// mostContext is how many characters of each text go to an agent. It is more than any source gives.
const mostContext = 70_000

// Scene is what a run's steps draw on.
type Scene struct {
	Values *placeholder.Values
	// Context is the event's text, and GitHub the host of its repository.
	Context source.Context
	GitHub  string
}

// Filled is a step with its values in it.
type Filled struct {
	Step
	// Written is the step without them.
	Written Step
	// Context is other people's text for an agent: the event's, and each value that did not fit in the prompt.
	Context *source.Context
}

// Fill puts a scene's values in a clean step.
func (s Step) Fill(scene Scene) (f Filled, err error) {
	f.Step, f.Written = s, s
	var second, third error
	switch v := scene.Values; s.Kind {
	case Notify:
		f.Title, err = v.Text(s.Title)
		f.Body, second = v.Text(s.Body)
	case Read:
		f.Resource, err = v.Resource(s.Resource)
	case Call:
		f.Arguments, err = v.JSON(s.Arguments)
	case Command:
		f.Args, err = fillArgs(s.Args, v)
		f.Env, second = fillArgs(s.Env, v)
		f.Stdin, third = v.Text(s.Stdin)
	case Open:
		f.URL, err = v.Web(s.URL, scene.GitHub)
	case Session, Pipeline:
		f.Prompt, f.Context, err = fillPrompt(s.Prompt, scene)
	}
	return f, cmp.Or(err, second, third)
}

func fillPrompt(template string, scene Scene) (string, *source.Context, error) {
	var summaries, texts []string
	if scene.Context.Text != "" {
		summaries, texts = []string{scene.Context.Summary}, []string{Cut(scene.Context.Text, mostContext)}
	}
	text, err := scene.Values.Fill(template, func(ref placeholder.Ref, value string) string {
		quoted, whole := prompt.Quote(value)
		if summary := "the whole of " + strings.Trim(ref.Written, "{ }"); !whole && value != scene.Context.Text && !slices.Contains(summaries, summary) {
			summaries, texts = append(summaries, summary), append(texts, summary+":\n"+Cut(value, mostContext))
		}
		return quoted
	})
	if err != nil || len(texts) == 0 {
		return text, nil, err
	}
	return text, &source.Context{Summary: strings.Join(summaries, ", and "), Text: strings.Join(texts, "\n\n")}, nil
}

// Cut keeps the first characters of a text, and says so if there were more.
func Cut(text string, most int) string {
	for at := range text {
		if most--; most < 0 {
			return strings.ToValidUTF8(text[:at], "\uFFFD") + "\n[cut here: the rest is not kept]"
		}
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
