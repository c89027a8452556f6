package cli

import (
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/session"
)

func words[T ~string](values []T) []string {
	out := make([]string, len(values))
	for i, value := range values {
		out[i] = string(value)
	}
	return out
}

// oneOf reads a word that the command line itself has to understand.
func oneOf[T ~string](what, word string, values ...T) (T, error) {
	if !slices.Contains(values, T(word)) {
		return "", usage("%s cannot be %q. Use %s.", what, word, english.WordSeries(words(values), "or"))
	}
	return T(word), nil
}

// wordFlag adds a flag whose values are listed in the help and completed by the shell.
func wordFlag[T ~string](cmd *cobra.Command, into *T, name, help string, values ...T) {
	cmd.Flags().Var(word[T]{into, strings.Join(words(values), "|")}, name, help)
	_ = cmd.Flags().SetAnnotation(name, choicesNote, words(values))
}

type word[T ~string] struct {
	into   *T
	values string
}

func (w word[T]) String() string { return string(*w.into) }
func (w word[T]) Type() string   { return w.values }

func (w word[T]) Set(text string) error {
	*w.into = T(text)
	return nil
}

// need is wrong usage unless every one of the flags was given.
func (c *call) need(flags ...string) error {
	for _, flag := range flags {
		if !c.given(flag) {
			return usage("--%s is missing.", flag)
		}
	}
	return nil
}

// needChange is wrong usage for an edit with nothing to change.
func (c *call) needChange() error {
	if given := c.cmd.Flags().NFlag(); given == 0 || given == 1 && c.given("json") {
		return usage("Say what to change, with at least one flag.")
	}
	return nil
}

// ifGiven returns a flag's value, or nil if it was left out.
func ifGiven[T any](c *call, flag string, value T) *T {
	if !c.given(flag) {
		return nil
	}
	return &value
}

// change replaces what is there with a flag's value, if the flag was given.
func change[T any](c *call, flag string, there *T, value T) {
	if c.given(flag) {
		*there = value
	}
}

func agentFlags(cmd *cobra.Command, into *session.Choices) {
	cmd.Flags().StringVar(&into.Model, "model", "", "a `MODEL` from \"switchboard model list\", or PROVIDER/MODEL")
	cmd.Flags().StringVar(&into.Effort, "effort", "", "an `EFFORT` that the model has")
	wordFlag(cmd, &into.Mode, "mode", "how much the agent does without asking", into.Mode.Values()...)
}

func choiceFlags(cmd *cobra.Command, into *session.Choices) {
	wordFlag(cmd, &into.Workspace, "workspace", "a new worktree, or the project's folder", into.Workspace.Values()...)
	cmd.Flags().StringVar(&into.Agent, "agent", "", "the `AGENT` that works, such as coding, review or ship")
	cmd.Flags().StringVar(&into.Profile, "profile", "", "a `PROFILE` from \"switchboard profile list\"")
	agentFlags(cmd, into)
}

func (c *call) changeChoices(there *session.Choices, flags session.Choices) {
	change(c, "workspace", &there.Workspace, flags.Workspace)
	change(c, "agent", &there.Agent, flags.Agent)
	change(c, "profile", &there.Profile, flags.Profile)
	change(c, "model", &there.Model, flags.Model)
	change(c, "effort", &there.Effort, flags.Effort)
	change(c, "mode", &there.Mode, flags.Mode)
}

func choiceFields(c session.Choices) []field {
	return []field{{"Workspace", string(c.Workspace)}, {"Agent", c.Agent}, {"Profile", c.Profile}, {"Model", c.Model}, {"Effort", c.Effort}, {"Mode", string(c.Mode)}}
}

func allowFlag(cmd *cobra.Command, into *[]string) {
	cmd.Flags().StringArrayVar(into, "allow", nil, "a `RULE` for what may run without asking, such as 'Bash(go test:*)'; repeat for more")
}

func imageFlag(cmd *cobra.Command, into *[]string) {
	cmd.Flags().StringArrayVar(into, "image", nil, "attach an image `FILE`; repeat for more")
}

// imageRoom is what fits in one request to the engine once it is encoded.
const imageRoom = 18 << 20

func readImages(paths []string) ([]agent.Image, error) {
	var images []agent.Image
	room := imageRoom
	for _, path := range paths {
		data, err := readAtMost(path, room+1)
		if err != nil {
			return nil, fault.New(fault.Invalid, "The image cannot be read: %v. Check its path.", err)
		}
		if room -= len(data); room < 0 {
			return nil, fault.New(fault.Invalid, "With %s the images are larger than the limit of %d MB. Send fewer or smaller ones.", path, imageRoom>>20)
		}
		kind := http.DetectContentType(data)
		if !strings.HasPrefix(kind, "image/") {
			return nil, fault.New(fault.Invalid, "%s is not an image. Use a PNG, JPEG, GIF or WebP file.", path)
		}
		images = append(images, agent.Image{MediaType: kind, Data: data})
	}
	return images, nil
}

func readAtMost(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, int64(limit)))
}
