package child

import (
	"bytes"
	"strings"
	"sync"
)

// Queue has no limit, so that neither side waits on the other: the engine may call a method from the
// goroutine that drains the events, and a program may not read its input while it starts.
type Queue[T any] struct {
	mu     sync.Mutex
	items  []T
	closed bool
	wake   chan struct{}
}

// NewQueue returns an open queue.
func NewQueue[T any]() *Queue[T] { return &Queue[T]{wake: make(chan struct{}, 1)} }

// Push adds an item, unless the queue is closed.
func (q *Queue[T]) Push(item T) {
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

// Close is called once.
func (q *Queue[T]) Close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	close(q.wake)
}

// Drain hands over each item in order, until the queue is closed and empty.
func (q *Queue[T]) Drain(take func(T)) {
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

// Lines is a writer that hands over whole lines, of any length.
type Lines struct {
	partial []byte
	Take    func([]byte)
}

func (l *Lines) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		if l.partial = append(l.partial, piece...); piece[len(piece)-1] == '\n' {
			l.Flush()
		}
	}
	return len(data), nil
}

// Flush hands over what there is of the last line.
func (l *Lines) Flush() {
	l.Take(l.partial)
	l.partial = nil
}

// Tail is a writer that keeps the end of what it is given.
type Tail struct{ data []byte }

const (
	tailShown = 2000
	// More is kept than shown, so that the cut falls after credentials have been hidden.
	tailKept = 4 * tailShown
)

func (t *Tail) Write(data []byte) (int, error) {
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-tailKept):]
	return len(data), nil
}

// Quote returns the text as a paragraph to add to a message, or nothing.
func (t *Tail) Quote(redact func(string) string) string {
	text := strings.TrimSpace(redact(string(t.data)))
	if text == "" {
		return ""
	}
	return "\n\n" + strings.ToValidUTF8(text[max(0, len(text)-tailShown):], "")
}
