package resource

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"switchboard/backend/prompt"
	"switchboard/backend/source"
)

// mark is what is remembered of a resource: whether the filter was true, or without a filter the sum of its content.
type mark string

const (
	isTrue, isFalse mark = "true", "false"
	// unread is that of a resource that could not be read for the baseline. Its first read is its baseline.
	unread mark = "unread"
)

func sum(text string) mark {
	hash := sha256.Sum256([]byte(text))
	return mark(base64.RawStdEncoding.EncodeToString(hash[:12]))
}

// state is what is saved of a trigger.
type state struct {
	// Of names the filter that Marks were taken with.
	Of mark `json:"of"`
	// Fired counts the events, through every change of filter, so that no key comes twice.
	Fired int             `json:"fired"`
	Marks map[string]mark `json:"marks"`
}

// reading is what came of reading one resource. With trouble it has no mark.
type reading struct {
	mark    mark
	trouble error
	// missed is true if the resource may be there, but its content was not seen.
	missed bool
	// text is kept only if it may fire.
	text string
	cut  bool
}

// fires reports whether a mark is a change from the saved one. A resource that has none is new.
func (s *state) fires(uri string, now mark) bool {
	was := s.Marks[uri]
	return now != was && now != isFalse && was != unread
}

// take notes a reading and reports whether it fires. Trouble neither fires nor re-arms.
func (s *state) take(uri string, r reading, baseline bool) bool {
	if r.trouble != nil {
		if baseline && r.missed {
			s.Marks[uri] = unread
		} else if !r.missed && s.Marks[uri] == unread {
			delete(s.Marks, uri)
		}
		return false
	}
	fires := s.fires(uri, r.mark)
	s.Marks[uri] = r.mark
	return fires
}

// keepOnly forgets the resources that have gone, so that one which comes back is new.
func keepOnly[T any](of map[string]T, sorted []string) {
	maps.DeleteFunc(of, func(uri string, _ T) bool {
		_, there := slices.BinarySearch(sorted, uri)
		return !there
	})
}

// largestKept is how much of a resource an event keeps.
const largestKept = 64 << 10

type detail struct {
	Server string `json:"server"`
	URI    string `json:"uri"`
	Text   string `json:"text"`
	Cut    bool   `json:"cut,omitzero"`
}

func (s *state) event(f source.MCPFilter, uri string, r reading, isNew bool, at time.Time) source.Event {
	s.Fired++
	what := " changed"
	if isNew && strings.Contains(f.Resource, "*") {
		what = " appeared"
	}
	title, name := prompt.Line(uri, 200)+what, path.Base(uri)
	kept, _ := json.Marshal(detail{f.Server, uri, r.text, r.cut})
	return source.Event{
		Key: fmt.Sprintf("%s#%d", uri, s.Fired), Subject: "mcp/" + strings.ToLower(f.Server) + "/" + uri, At: at,
		Title: title, Label: f.Server, SessionTitle: title, Announcement: title, BranchHint: f.Server + " " + name,
		Fields: map[string]string{"title": title, "server": f.Server, "uri": uri, "name": name}, Detail: kept,
	}
}
