package fakemodel

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const hello = `{"role":"user","content":"Fix it"}`

func request(messages ...string) string {
	return `{"model":"claude-test","max_tokens":9,"stream":true,"messages":[` + strings.Join(messages, ",") + `]}`
}

func post(t *testing.T, m *Model, body string, header ...string) (int, string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), http.MethodPost, m.URL+"/v1/messages", strings.NewReader(body))
	require.NoError(t, err)
	header = append([]string{"x-api-key", Key, "anthropic-version", "2023-06-01", "content-type", "application/json"}, header...)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	response, err := m.server.Client().Do(r)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

func TestRefusals(t *testing.T) {
	m := New()
	defer m.Close()
	m.On("Fix", Say("ok"))
	status, _ := post(t, m, request(hello), "x-api-key", "other")
	require.Equal(t, http.StatusUnauthorized, status)
	require.NoError(t, m.Err(), "tests sign out on purpose")

	status, _ = post(t, m, request(hello), "anthropic-version", "")
	require.Equal(t, http.StatusBadRequest, status)
	for body, want := range map[string]string{
		`{`:       "unexpected end",
		request(): "required",
		request(`{"role":"user","content":"Other"}`):                                           "no script",
		request(`{"role":"user","content":" "}`):                                               "non-empty",
		request(hello, `{"role":"assistant","content":[{"type":"tool_use","id":"a"}]}`, hello): "without tool_result",
	} {
		status, _ = post(t, m, body)
		require.Equal(t, http.StatusBadRequest, status, body)
		require.ErrorContains(t, m.Err(), want)
	}
}

func TestProgressComesFromTheConversation(t *testing.T) {
	m := Start(t)
	m.On("Fix", Say("first"), Bash("make"), Say("second"), EndTurn(), Say("third"))
	m.On("Fix the other", Say("other"))
	said := func(text string) string { return `{"role":"assistant","content":"` + text + `"}` }
	called := `{"role":"assistant","content":[{"type":"tool_use","id":"toolu_0x1xA"}]}`
	result := func(text string) string {
		return `{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_0x1xA","content":"` + text + `"}]}`
	}
	more := `{"role":"user","content":"Go on"}`
	for want, messages := range map[string][]string{
		"first make": {hello},
		"make":       {hello, said("first"), called, result("[Tool call interrupted]"), said("No response requested."), more},
		"second":     {hello, said("first"), called, result("ok")},
		"third":      {hello, said("first"), called, result("ok"), said("second"), more},
		"Done.":      {hello, said("first"), called, result("ok"), said("second"), more, said("third"), more},
		"other":      {hello, said("first"), `{"role":"user","content":"Fix the other"}`},
	} {
		_, text := post(t, m, request(messages...))
		for _, word := range []string{"first", "make", "second", "third", "Done.", "other"} {
			require.Equal(t, strings.Contains(want, word), strings.Contains(text, word), "%s in the response for %s", word, want)
		}
	}
}

func TestTimesCountsForEachSession(t *testing.T) {
	m := Start(t)
	m.On("Fix", Fail(529, "Overloaded").Times(1), Say("ok"))
	for _, session := range []string{"a", "b"} {
		for _, want := range []int{529, 200} {
			status, _ := post(t, m, request(hello), "x-claude-code-session-id", session)
			require.Equal(t, want, status)
		}
	}
	found, err := m.Wait(t.Context(), func(r Request) bool { return r.SessionID == "b" })
	require.NoError(t, err)
	require.Equal(t, "Fix it", found.Text)
}
