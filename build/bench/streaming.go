package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/session"
	"switchboard/backend/testkit/fakemodel"
	"switchboard/backend/testkit/stage"
)

const (
	streams = 10
	// A model writes about 60 tokens a second, of about four characters.
	chunk, chunkPause = 12, 50 * time.Millisecond
	slowFrame         = 50 * time.Millisecond
)

// streaming times the window's frames while the user types and scrolls in one of ten sessions that stream.
func streaming(ctx context.Context, b *bench) (measure, error) {
	s, err := b.newScreen(ctx, 1, bothKinds)
	if err != nil {
		return nil, err
	}
	const task, ready = "Explain every timeout.", "Now for the rest."
	var script []fakemodel.Step
	for i := range 4 {
		script = append(script, fakemodel.Say(answer(i)), fakemodel.Read(fmt.Sprintf("store/part%d.go", i)))
	}
	var rest strings.Builder
	for i := range 20 {
		rest.WriteString(answer(100+i) + "\n\n")
	}
	gate := fakemodel.NewGate()
	s.Model.On(task, append(script, fakemodel.Say(ready), fakemodel.Read("README.md"), gate.Step(), fakemodel.SaySlowly(rest.String(), chunk, chunkPause))...)
	return func(ctx context.Context) (result, error) {
		p, err := s.inspect(ctx, s.app)
		if err != nil {
			return result{}, err
		}
		ctx = stage.User(ctx)
		var ids []string
		for range streams {
			started, err := api.StartSession.Call(ctx, s, engine.StartSession{Project: s.repos[0].project.ID, Prompt: task})
			if err != nil {
				return result{}, err
			}
			ids = append(ids, started.ID)
		}
		err = poll(ctx, "every session to reach its last step", time.Second/4, func() bool { return len(s.Model.Requests()) >= streams*(len(script)/2+2) })
		if err != nil {
			return result{}, err
		}
		if _, err := call[float64](p, "open", ids[0], ready); err != nil {
			return result{}, err
		}
		calm, err := s.typeAndScroll(ctx, p)
		if err != nil {
			return result{}, err
		}
		gate.Release()
		frames, err := s.typeAndScroll(ctx, p)
		if err = errors.Join(err, s.allStream(ctx, ids)); err != nil {
			return result{}, err
		}
		worst := slices.Max(frames)
		slow := slices.DeleteFunc(slices.Clone(frames), func(d time.Duration) bool { return d < slowFrame })
		return result{
			lines: []line{{
				what:   "Typing and scrolling while 10 sessions stream, longest frame",
				figure: millis(worst), baseline: millis(slices.Max(calm)) + " with none streaming", ratio: times(over(worst, slices.Max(calm))),
				target: "< 50 ms", met: worst < slowFrame,
			}},
			note: fmt.Sprintf("%d frames in the real window, drawn without a GPU: median %s, 99th percentile %s, %d of 50 ms or more.",
				len(frames), millis(median(frames)), millis(slices.Sorted(slices.Values(frames))[len(frames)*99/100]), len(slow)),
		}, p.close(ctx)
	}, s.Stop()
}

// typeAndScroll types a sentence, turns the wheel up and down again, and returns the times between frames.
func (s *screen) typeAndScroll(ctx context.Context, p *page) (frames []time.Duration, err error) {
	const sentence = "Please also check the index on the invoices table, and say what you find. "
	if err := errors.Join(sleep(ctx, settle), s.xdotool(ctx, "getactivewindow", "mousemove", "--window", "%1", "760", "360")); err != nil {
		return nil, err
	}
	if _, err := call[bool](p, "record"); err != nil {
		return nil, err
	}
	const up, down = "4", "5"
	err = errors.Join(
		s.xdotool(ctx, "type", "--delay", "160", sentence),
		s.xdotool(ctx, "click", "--repeat", "30", "--delay", "80", up),
		s.xdotool(ctx, "click", "--repeat", "30", "--delay", "80", down))
	if err != nil {
		return nil, err
	}
	noted, err := call[struct {
		Frames       []float64
		ScrolledBack float64
	}](p, "recorded", len(sentence))
	if err == nil && noted.ScrolledBack < 1000 {
		err = fmt.Errorf("the wheel moved the conversation by only %.0f pixels", noted.ScrolledBack)
	}
	for _, ms := range noted.Frames {
		frames = append(frames, fromMillis(ms))
	}
	return frames, err
}

// allStream fails unless every session is in the middle of a text.
func (s *scene) allStream(ctx context.Context, ids []string) error {
	for _, id := range ids {
		read, err := api.ReadMessages.Call(ctx, s, engine.ReadMessages{ID: id})
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(read.Messages, func(m session.Message) bool { return m.Streaming }) {
			return errors.New("a session was no longer streaming when the typing and scrolling ended")
		}
	}
	return nil
}
