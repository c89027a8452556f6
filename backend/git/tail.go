package git

import "strings"

// Tail is a writer that keeps the last Limit bytes.
type Tail struct {
	Limit int
	kept  []byte
	cut   bool
}

func (t *Tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	if over := len(t.kept) - t.Limit; over > 0 {
		t.kept, t.cut = t.kept[over:], true
	}
	return len(p), nil
}

// String leaves out a first word that has lost its start: as the end of a credential, nothing could recognise and hide it.
func (t *Tail) String() string {
	const space = " \t\r\n"
	text := strings.TrimRight(string(t.kept), space)
	if t.cut {
		text = text[max(0, strings.IndexAny(text, space)):]
	}
	return strings.TrimSpace(strings.ToValidUTF8(text, ""))
}
