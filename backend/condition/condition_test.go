package condition

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/fault"
)

var names = []string{"title", "number"}

func TestWhatCannotWorkIsRefusedWithItsField(t *testing.T) {
	for want, c := range map[[2]string]Condition{
		{"expression", "titel"}:         {Expression: `event.titel == "a"`},
		{"expression", "\n         ^"}:  {Expression: `true and uri == "a"`},
		{"expression", "true or false"}: {Expression: `event.title`},
		{"server", "which server"}:      {Resource: "a://b", Expression: "true"},
		{"resource", "address"}:         {Server: "s", Expression: "true"},
		{"resource", "is not a value"}:  {Server: "s", Resource: "a://{{event.content}}", Expression: "true"},
	} {
		_, err := Clean([]Condition{{Expression: "true"}, c}, names)
		require.ErrorContains(t, err, want[1])
		require.Equal(t, "onlyIf[1]."+want[0], fault.From(err).Field)
	}
}

func TestOnlyWhatIsKnownToBeTrueHolds(t *testing.T) {
	e := Event{
		Names: names, Fields: map[string]string{"title": "a crash", "number": "12"},
		Content: func() (string, error) { return "plain", nil },
		Read: func(_, address string) (string, string, error) {
			if address != "pulls://12" {
				return "", "", errors.New("no such resource")
			}
			return `{"state": "open"}`, "application/json", nil
		},
	}
	for c, want := range map[Condition]string{
		{Expression: `event.title contains "crash" and event.number > 9 and text == "plain"`}: "",
		{"s", "pulls://{{event.number}}", `json.state == "open" and uri endsWith "12"`}:       "",
		{Expression: `event.number > 12`}:                                                     "Only if does not hold: event.number > 12",
		{Expression: `json.state != "ok"`}:                                                    "is not JSON",
		{"s", "pulls://12", `json.a.b != 1`}:                                                  "could not be checked. The expression failed",
		{"s", "pulls://13", `true`}:                                                           "could not be checked. no such resource",
	} {
		got := Unmet([]Condition{c}, e)
		require.Contains(t, got, want)
		require.Equal(t, want == "", got == "", got)
	}

	unmet, partly := UnmetByFields([]Condition{{"s", "a://b", "false"}, {Expression: `text == "x"`}, {Expression: "event.number < 5"}}, names, e.Fields)
	require.Equal(t, "Only if does not hold: event.number < 5", unmet)
	require.True(t, partly)
}
