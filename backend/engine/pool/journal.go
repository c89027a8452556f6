package pool

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/secret"
)

const (
	mostLines   = 200
	longestLine = 1000
	// gather is how long lines wait for others before they are announced.
	gather = 250 * time.Millisecond
)

// journal keeps the last lines of a warming, with secrets hidden.
type journal struct {
	clock    clockwork.Clock
	announce func()
	redact   func(string) string

	mu      sync.Mutex // guards the rest
	kept    []string
	count   int
	partial []byte
	due     bool
}

func newJournal(clock clockwork.Clock, announce func()) *journal {
	return &journal{clock: clock, announce: announce, redact: secret.Redactor(os.Environ())}
}

func (j *journal) Write(output []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, b := range output {
		// A line is cut after it is redacted, so more is kept than will be shown.
		if b == '\n' || b == '\r' {
			j.endLine()
		} else if len(j.partial) < 4*longestLine {
			j.partial = append(j.partial, b)
		}
	}
	return len(output), nil
}

// say adds a line of Switchboard's own.
func (j *journal) say(format string, args ...any) { _, _ = fmt.Fprintf(j, "\n"+format+"\n", args...) }

func (j *journal) endLine() {
	if len(j.partial) == 0 {
		return
	}
	line := j.redact(string(j.partial))
	if len(line) > longestLine {
		line = line[:longestLine] + "…"
	}
	j.kept = append(j.kept[max(0, len(j.kept)+1-mostLines):], strings.ToValidUTF8(line, ""))
	j.partial = j.partial[:0]
	if j.count++; !j.due {
		j.due = true
		j.clock.AfterFunc(gather, func() {
			j.mu.Lock()
			j.due = false
			j.mu.Unlock()
			j.announce()
		})
	}
}

// lines returns those that are kept, and how many there have been.
func (j *journal) lines() ([]string, int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.kept), j.count
}
