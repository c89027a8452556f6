package plugin

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/home"
	"switchboard/backend/job"
	"switchboard/backend/principal"
	"switchboard/backend/proc"
)

// The variables with which a user starts claude.
const (
	// LabelVariable gives a session its label.
	LabelVariable = "SWITCHBOARD_LABEL"
	// JobsVariable is "off" for a session that should get no jobs.
	JobsVariable = "SWITCHBOARD_JOBS"
)

// Wanted reports whether the session that runs this hook gets jobs. Only one in a terminal does: `claude -p`
// waits for its hooks, background ones too, so a script would hang.
func Wanted() bool {
	return os.Getenv(principal.SessionVariable) == "" && os.Getenv(JobsVariable) != "off" &&
		os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "cli" && os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") != "0"
}

// Claude returns the claude that this process runs under, if it does.
func Claude() (proc.Identity, bool) {
	pid, err := strconv.Atoi(os.Getenv("CLAUDE_PID"))
	if err != nil {
		return proc.Identity{}, false
	}
	return proc.Identify(pid), true
}

// While returns a context that ends within a second of holds turning false.
func While(ctx context.Context, holds func() bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for ctx.Err() == nil && holds() {
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}

// Listener is what the hooks of one claude share. Every turn's end starts another hook, and only the newest waits.
type Listener struct {
	claude proc.Identity
	folder string
}

// Listen makes this process the one that waits for a claude, and clears up after those that have gone.
func Listen(data home.Dir, claude proc.Identity) (Listener, error) {
	all := filepath.Join(string(data), "run", "listeners")
	l := Listener{claude, filepath.Join(all, strconv.Itoa(claude.PID))}
	if err := os.MkdirAll(l.folder, 0o700); err != nil {
		return l, err
	}
	others, _ := os.ReadDir(all)
	for _, other := range others {
		if pid, _ := strconv.Atoi(other.Name()); !proc.Identify(pid).Alive() {
			_ = os.RemoveAll(filepath.Join(all, other.Name()))
		}
	}
	return l, l.write("hook", strconv.Itoa(os.Getpid()))
}

func (l Listener) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(l.folder, name))
	return string(text)
}

func (l Listener) write(name, text string) error {
	return os.WriteFile(filepath.Join(l.folder, name), []byte(text), 0o600)
}

// Current reports whether claude is still there, and has started no newer hook.
func (l Listener) Current() bool {
	return l.claude.Alive() && l.read("hook") == strconv.Itoa(os.Getpid())
}

// News returns the offers that the session has not been told of, and notes that it now has. Without that, a
// job that the model leaves alone would wake it after every turn.
func (l Listener) News(waiting []job.Offered) (news []job.Offered, err error) {
	told, ids := strings.Fields(l.read("told")), []string{}
	for _, offer := range waiting {
		if ids = append(ids, offer.ID); !slices.Contains(told, offer.ID) {
			news = append(news, offer)
		}
	}
	if len(news) == 0 || !l.Current() {
		return nil, nil
	}
	if err := l.write("told", strings.Join(ids, "\n")); err != nil {
		return nil, err
	}
	return news, nil
}
