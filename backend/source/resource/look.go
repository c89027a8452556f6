package resource

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/mcp"
	"switchboard/backend/prompt"
	"switchboard/backend/source"
)

// readers is how many of a trigger's resources are read at a time.
const readers = 4

// Source listens to MCP servers.
type Source struct {
	hub *mcp.Hub

	mu       sync.Mutex
	triggers map[string]memory
}

// memory is what is known of a trigger between looks. Without it a look reads everything.
type memory struct {
	readAt, listedAt time.Time
	pause            time.Duration
	mode             string
	// urgent is true when a person has asked for the next look.
	urgent bool
	// troubles are by address.
	troubles map[string]string
}

// New returns the source.
func New(hub *mcp.Hub) *Source { return &Source{hub: hub, triggers: map[string]memory{}} }

// Mode says how a trigger hears of changes, such as "push" or "polling every minute". It is empty until that is known.
func (s *Source) Mode(triggerID string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.triggers[triggerID].mode
}

// Reread makes a trigger's next look read everything, and connect without a pause.
func (s *Source) Reread(triggerID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.triggers[triggerID] = memory{urgent: true, mode: s.triggers[triggerID].mode}
}

// Keep forgets every trigger whose id is not a key of listening.
func (s *Source) Keep(listening map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.triggers, func(id string, _ memory) bool { return listening[id] == "" })
}

// Look reads what may have changed. When it fails, Next is still when to try again.
func (s *Source) Look(ctx context.Context, look source.Look) (source.Found, error) {
	watch := look.Watches[0]
	s.mu.Lock()
	m := s.triggers[watch.TriggerID]
	s.triggers[watch.TriggerID] = memory{mode: m.mode}
	s.mu.Unlock()
	found, err := s.look(ctx, look, watch, &m)
	if err != nil {
		m = memory{}
		if found.Next.IsZero() {
			found.Next = s.hub.RetryAt(watch.Filter.MCP.Server)
		}
		if found.Next.Before(look.Now) {
			found.Next = look.Now.Add(time.Second)
		}
		// No kind of failure pauses the trigger, which would then miss the change that it should catch up on.
		err = fault.New(fault.Unavailable, "%s", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A Reread that came during this look is for the next.
	if s.triggers[watch.TriggerID].urgent {
		m = memory{urgent: true, mode: m.mode}
	}
	s.triggers[watch.TriggerID] = m
	return found, err
}

func (s *Source) look(ctx context.Context, look source.Look, watch source.Watch, m *memory) (source.Found, error) {
	f, saved := *watch.Filter.MCP, state{}
	// A state that does not parse is as good as none, but for its count: Known steps over the keys that are taken.
	_ = json.Unmarshal(look.State, &saved)
	of := sum(strings.ToLower(f.Server) + "\n" + f.Resource + "\n" + f.Expression)
	first := saved.Of != of || saved.Marks == nil
	if first {
		saved.Of, saved.Marks = of, map[string]mark{}
	}
	baseline := first || watch.Baseline.IsZero()
	every, pattern := cmp.Or(time.Duration(f.EverySeconds)*time.Second, usualPause), mcp.Pattern(f.Resource)
	due := func(last time.Time, pause time.Duration) bool {
		return look.Now.Sub(last) >= pause || last.After(look.Now)
	}
	all := baseline || due(m.readAt, m.pause)
	relist := all || pattern.Wild() && due(m.listedAt, every)

	listener, err := s.hub.Listen(ctx, watch.TriggerID, f.Server, pattern, !m.urgent)
	if err != nil {
		return source.Found{}, err
	}
	news, err := listener.Take(ctx, relist, all)
	if err != nil {
		return source.Found{Next: news.CalmAt}, err
	}
	readings, err := readAll(ctx, listener, f, news.Dirty, func(uri string, now mark) bool { return !first && saved.fires(uri, now) })
	if err != nil {
		return source.Found{}, err
	}

	troubles, at := map[string]string{}, look.Now
	maps.Copy(troubles, m.troubles)
	if at.Before(watch.Baseline) {
		at = watch.Baseline
	}
	var events []source.Event
	for i, uri := range news.Dirty {
		r, isNew := readings[i], saved.Marks[uri] == ""
		if delete(troubles, uri); r.trouble != nil {
			troubles[uri] = r.trouble.Error()
		}
		if !saved.take(uri, r, baseline) || first {
			continue
		}
		event := saved.event(f, uri, r, isNew, at)
		for look.Known != nil && look.Known(watch.TriggerID, event.Key) {
			event = saved.event(f, uri, r, isNew, at)
		}
		if !news.Pushed {
			event.After = m.readAt
		}
		events = append(events, event)
	}
	keepOnly(saved.Marks, news.URIs)
	keepOnly(troubles, news.URIs)

	m.urgent, m.troubles, m.pause, m.mode = false, troubles, every, "polling every "+spell(every)
	if news.Pushed {
		if m.mode = "push"; f.EverySeconds == 0 && len(troubles) == 0 {
			m.pause = pushedPause
		}
	}
	if all {
		m.readAt = look.Now
	}
	if relist {
		m.listedAt = look.Now
	}
	found := source.Found{At: look.Now, Next: m.readAt.Add(m.pause), Events: map[string][]source.Event{watch.TriggerID: events}}
	if next := m.listedAt.Add(every); pattern.Wild() && next.Before(found.Next) {
		found.Next = next
	}
	if len(troubles) > 0 {
		found.Troubles = map[string]string{watch.TriggerID: summarize(troubles)}
	}
	found.State, err = json.Marshal(saved)
	return found, err
}

// readAll reads resources, and keeps the text of those that are wanted. It fails if the connection ends meanwhile.
func readAll(ctx context.Context, listener *mcp.Listener, f source.MCPFilter, uris []string, wanted func(string, mark) bool) ([]reading, error) {
	judge := func(_ string, content mcp.Content) (mark, error) { return sum(content.Text), nil }
	if f.Expression != "" && len(uris) > 0 {
		filter, err := mcp.CompileFilter("", f.Expression)
		if err != nil {
			return nil, err
		}
		judge = func(uri string, content mcp.Content) (mark, error) {
			says, err := filter.Says(uri, content)
			return mark(fmt.Sprint(says)), err
		}
	}
	readings := make([]reading, len(uris))
	var taken, silences atomic.Int32
	var all sync.WaitGroup
	for range min(readers, len(uris)) {
		all.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(uris); i = int(taken.Add(1)) - 1 {
				if silences.Load() >= readers {
					readings[i] = reading{missed: true, trouble: fault.New(fault.Unavailable, "It was not read, because %s does not answer.", f.Server)}
					continue
				}
				content, err := listener.Read(ctx, uris[i])
				if mcp.IsSilence(err) {
					silences.Add(1)
				}
				r := reading{trouble: err, missed: err != nil && !fault.Is(err, fault.NotFound)}
				if err == nil {
					r.mark, r.trouble = judge(uris[i], content)
				}
				if r.trouble == nil && wanted(uris[i], r.mark) {
					r.text, r.cut = strings.Clone(strings.ToValidUTF8(content.Text[:min(len(content.Text), largestKept)], "")), len(content.Text) > largestKept
				}
				readings[i] = r
			}
		})
	}
	all.Wait()
	return readings, cmp.Or(ctx.Err(), listener.Err())
}

func summarize(troubles map[string]string) string {
	uri := slices.Min(slices.Collect(maps.Keys(troubles)))
	text := prompt.Line(uri, 200) + ": " + troubles[uri]
	if len(troubles) > 1 {
		text += fmt.Sprintf(" In all, %d resources have trouble.", len(troubles))
	}
	return text
}

// spell is a pause as it follows "every".
func spell(pause time.Duration) string {
	unit, name := time.Second, "second"
	if pause%time.Hour == 0 {
		unit, name = time.Hour, "hour"
	} else if pause%time.Minute == 0 {
		unit, name = time.Minute, "minute"
	}
	if pause == unit {
		return name
	}
	return fmt.Sprintf("%d %ss", pause/unit, name)
}
