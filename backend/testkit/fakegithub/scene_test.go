package fakegithub

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const acme = "/repos/acme/api"

// scene is a server with one repository and a stopped clock, whose every REST answer is held to GitHub's description.
type scene struct {
	*Server
	t     *testing.T
	repo  *Repo
	clock *clockwork.FakeClock
	seen  map[*route]map[int]bool
}

func newScene(t *testing.T) *scene {
	t.Helper()
	s := &scene{
		Server: Start(t), t: t, seen: map[*route]map[int]bool{},
		clock: clockwork.NewFakeClockAt(time.Date(2030, time.March, 4, 12, 0, 0, 5e8, time.UTC)),
	}
	s.SetClock(s.clock)
	s.repo = s.AddRepo("acme/api")
	defer s.lock()()
	s.inspect = func(rt *route, a answer) error {
		if s.seen[rt] == nil {
			s.seen[rt] = map[int]bool{}
		}
		s.seen[rt][a.status] = true
		return conform(rt, a)
	}
	return s
}

type reply struct {
	status int
	header http.Header
	body   string
}

// try sends one request and follows no redirect. A target that is only a path is sent to the API with the token.
func (s *scene) try(method, target, body string, headers ...string) (reply, error) {
	if strings.HasPrefix(target, "/") {
		target = APIURL + target
	}
	req, err := http.NewRequestWithContext(s.t.Context(), method, target, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	if req.Host == apiHost {
		req.Header.Set("Authorization", "token "+Token)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := s.Transport().RoundTrip(req)
	if err != nil {
		return reply{}, err
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	return reply{res.StatusCode, res.Header, string(data)}, err
}

func (s *scene) do(status int, method, target, body string, headers ...string) reply {
	s.t.Helper()
	r, err := s.try(method, target, body, headers...)
	require.NoError(s.t, err)
	require.Equal(s.t, status, r.status, "%s %s: %.300s", method, target, r.body)
	return r
}

func (s *scene) get(status int, target string, headers ...string) reply {
	s.t.Helper()
	return s.do(status, http.MethodGet, target, "", headers...)
}

// pick returns the values at a dotted path in an answer, separated by spaces. It goes through arrays.
func (s *scene) pick(target, path string) string {
	s.t.Helper()
	decoder := json.NewDecoder(strings.NewReader(s.get(http.StatusOK, target).body))
	decoder.UseNumber()
	var body any
	require.NoError(s.t, decoder.Decode(&body))
	return strings.Join(values(body, strings.Split(path, ".")), " ")
}

func values(node any, path []string) (found []string) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			found = append(found, values(item, path)...)
		}
		return found
	case map[string]any:
		return values(node[path[0]], path[1:])
	case nil:
		return nil
	}
	return []string{fmt.Sprint(node)}
}

// takeProblems keeps problems that a test caused on purpose from failing it.
func (s *scene) takeProblems() []string {
	defer s.lock()()
	problems := s.problems
	s.problems = nil
	return problems
}

func pullBody(head string) string {
	return fmt.Sprintf(`{"title":"Fix it","head":%q,"base":"main"}`, head)
}
