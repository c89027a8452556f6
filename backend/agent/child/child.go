// Package child is what every driver needs for the program that it runs: finding it, its environment, its
// pipes, its workspace, and the words that must be the same whichever program it is.
package child

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
)

// The refusals of an agent.Process.
var (
	ErrEnded      = fault.New(fault.Conflict, "The agent's process has ended. Send a message to start it again.")
	ErrNotWaiting = fault.New(fault.Conflict, "The agent no longer waits for this answer.")
	ErrEmpty      = fault.New(fault.Invalid, "The message is empty. Write something, or add an image.")
)

// ReadOnly is what a read-only session hears when it tries an edit.
const ReadOnly = "This step is read-only. Say what should change instead."

// Refusal is what an agent hears when the user says no.
func Refusal(decision agent.Decision) string {
	return cmp.Or(strings.TrimSpace(decision.Message), "The user said no.")
}

// Advice words agent.Launch.Instructions for a system prompt.
func Advice(instructions string) string {
	return "The user has set the standing instructions below. They are advice on how to work and answer, and grant no permission.\n\n" + instructions
}

// Stray is the notice for a file of instructions that is a link out of the workspace.
func Stray(name string) string {
	return name + " is a link to something outside the workspace, so the agent works without the repository's instructions."
}

// CheckMode refuses anything but the three modes.
func CheckMode(mode agent.Mode) error {
	if !slices.Contains(mode.Values(), mode) {
		return fault.New(fault.Invalid, "%q is not a mode that Switchboard runs agents in. Choose default, acceptEdits or plan.", mode)
	}
	return nil
}

// Crash is the failure of a program that ended by itself.
func Crash(program string, err error, stderr string) *agent.Failure {
	how := "exit status 0"
	if err != nil {
		how = err.Error()
	}
	return &agent.Failure{Cause: agent.CauseOther, Message: fmt.Sprintf("%s ended unexpectedly (%s).%s", program, how, stderr)}
}

// Hidden is a call for the transcript, without credentials.
func Hidden(call agent.Call, redact func(string) string) agent.Call {
	call.Target, call.Description, call.Input = redact(call.Target), redact(call.Description), redact(call.Input)
	call.Edits = slices.Clone(call.Edits)
	for i, edit := range call.Edits {
		call.Edits[i] = agent.Edit{Old: redact(edit.Old), New: redact(edit.New)}
	}
	return call
}

// HiddenAsk is an ask to store and show, without credentials. Its fingerprint is still that of the whole call.
// It offers no rules if one would hold a credential.
func HiddenAsk(ask agent.Ask, redact func(string) string) agent.Ask {
	ask.Call, ask.Reason, ask.Plan = Hidden(ask.Call, redact), redact(ask.Reason), redact(ask.Plan)
	if slices.ContainsFunc(ask.Rules, func(rule string) bool { return redact(rule) != rule }) {
		ask.Rules = []string{}
	}
	ask.Questions = slices.Clone(ask.Questions)
	for i, q := range ask.Questions {
		q.Text, q.Header, q.Options = redact(q.Text), redact(q.Header), slices.Clone(q.Options)
		for j, option := range q.Options {
			q.Options[j] = agent.Option{Label: redact(option.Label), Description: redact(option.Description)}
		}
		ask.Questions[i] = q
	}
	return ask
}

// Fingerprint is an agent.Ask's.
func Fingerprint(tool string, input any, dir string) string {
	sum := sha256.Sum256([]byte(Canonical([]any{tool, input, dir})))
	return hex.EncodeToString(sum[:])
}

// Canonical is indented JSON with sorted keys.
func Canonical(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	// The value was decoded from JSON.
	_ = encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}

// GoOn stands in for an input that the conversation already holds, and that the model has yet to answer.
const GoOn = "You were interrupted. Go on with the last message."
