package claude

import (
	"bytes"
	"strings"
	"sync"
)

// queue has no limit, so that neither side waits on the other: the engine may call a method from the
// goroutine that drains the events, and claude does not read its input while it starts.
type queue[T any] struct {
	mu     sync.Mutex
	items  []T
	closed bool
	wake   chan struct{}
}

func newQueue[T any]() *queue[T] { return &queue[T]{wake: make(chan struct{}, 1)} }

func (q *queue[T]) push(item T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return
	}
	q.items = append(q.items, item)
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *queue[T]) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	close(q.wake)
}

// drain hands over each item in order, until the queue is closed and empty.
func (q *queue[T]) drain(take func(T)) {
	for range q.wake {
		q.mu.Lock()
		items := q.items
		q.items = nil
		q.mu.Unlock()
		for _, item := range items {
			take(item)
		}
	}
}

// lines is a writer that hands over whole lines, of any length.
type lines struct {
	partial []byte
	take    func([]byte)
}

func (l *lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if l.partial = append(l.partial, piece...); piece[len(piece)-1] == '\n' {
			l.flush()
		}
	}
	return len(data), nil
}

func (l *lines) flush() {
	l.take(l.partial)
	l.partial = nil
}

// tail is a writer that keeps the end of what it is given.
type tail struct{ data []byte }

const (
	tailShown = 2000
	// More is kept than shown, so that the cut falls after credentials have been hidden.
	tailKept = 4 * tailShown
)

func (t *tail) Write(data []byte) (int, error) {
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-tailKept):]
	return len(data), nil
}

// quote returns the text as a paragraph to add to a message, or nothing.
func (t *tail) quote(redact func(string) string) string {
	text := strings.TrimSpace(redact(string(t.data)))
	if text == "" {
		return ""
	}
	return "\n\n" + strings.ToValidUTF8(text[max(0, len(text)-tailShown):], "")
}
