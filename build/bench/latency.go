package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/source"
	"switchboard/backend/testkit/stage"
)

// slowPolling is the baseline, in seconds.
const slowPolling = 30

// trial is one event on an engine of its own, so that no sample ends another's quiet.
type trial struct {
	*scene
	repo *repo
	kind source.Kind
	// phase is where the event falls between two looks. At zero it has only just missed one.
	phase    float64
	baseline bool
	readyAt  time.Time
	took     time.Duration
}

// afterQuiet times an event to the model's first request, when nothing has changed for ten minutes.
func afterQuiet(ctx context.Context, b *bench) (measure, error) {
	quiet := pick(b, 10*time.Minute, 0)
	trials, err := b.newTrials(ctx, true)
	return func(ctx context.Context) (result, error) {
		err := runTrials(ctx, trials, func(ctx context.Context, t *trial) error {
			if err := sleep(ctx, time.Until(t.readyAt.Add(quiet))); err != nil {
				return err
			}
			return t.run(ctx, b)
		})
		if err != nil {
			return result{}, err
		}
		found := compare(trials, "after 10 quiet minutes", 2)
		worst := slices.Max(took(trials, func(t *trial) bool { return !t.baseline }))
		found.lines = append(found.lines, line{what: "The same, worst", figure: seconds(worst), target: "≤ 14 s", met: worst <= 14*time.Second})
		found.note += fmt.Sprintf(" Each engine had been quiet for at least %s. The worst includes an event of each kind that just missed a look.", minutes(quiet))
		return found, nil
	}, err
}

// afterChange is afterQuiet for an event that follows a change to its list.
func afterChange(ctx context.Context, b *bench) (measure, error) {
	trials, err := b.newTrials(ctx, false)
	if err != nil {
		return nil, err
	}
	b.timing.Add(1)
	return func(ctx context.Context) (result, error) {
		defer b.timing.Done()
		// Fewer at once, so that each finds its turn while its change is recent.
		room := make(chan struct{}, 10)
		err := runTrials(ctx, trials, func(ctx context.Context, t *trial) error {
			room <- struct{}{}
			defer func() { <-room }()
			changed := time.Now()
			t.repo.change(t.kind)
			if err := t.run(ctx, b); err != nil {
				return err
			}
			// The baseline polls no faster after a change, so its age does not matter there.
			if age := time.Since(changed) - t.took; age > 2*time.Minute && !t.baseline {
				return fmt.Errorf("an event found no free turn until %s after its change", seconds(age))
			}
			return nil
		})
		if err != nil {
			return result{}, err
		}
		return compare(trials, "within 2 minutes of a change", 3.5), nil
	}, nil
}

// newTrials puts an event in the middle of each of some equal parts of the polling period, kinds and
// repositories in turn. Random moments are spread evenly over it, so these have their median.
func (b *bench) newTrials(ctx context.Context, withWorst bool) ([]*trial, error) {
	var trials []*trial
	count := pick(b, 10, 2)
	for i := range count {
		for _, baseline := range []bool{true, false} {
			trials = append(trials, &trial{kind: kinds[i%2], phase: (float64(i) + 0.5) / float64(count), baseline: baseline})
		}
	}
	if withWorst {
		trials = append(trials, &trial{kind: source.KindIssues}, &trial{kind: source.KindCI})
	}
	for i, t := range trials {
		var err error
		if t.scene, err = b.newScene(ctx, 3, bothKinds); err != nil {
			return nil, err
		}
		if t.baseline {
			settings := config.Defaults()
			settings.CheckSeconds, settings.BusyCheckSeconds = slowPolling, slowPolling
			if _, err := api.UpdateSettings.Call(stage.User(ctx), t, settings); err != nil {
				return nil, err
			}
		}
		t.repo, t.readyAt = t.repos[i/2%3], time.Now()
		t.repo.push()
	}
	return trials, nil
}

func runTrials(ctx context.Context, trials []*trial, run func(context.Context, *trial) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, t := range trials {
		group.Go(func() error { return run(ctx, t) })
	}
	return group.Wait()
}

func (t *trial) run(ctx context.Context, b *bench) error {
	fired, err := t.fireAt(ctx, &b.cores, t.repo, t.kind, t.phase)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := t.Model.WaitFor(ctx, prompt)
	if err != nil {
		return fmt.Errorf("waiting for the model's first request: %w\n%s", err, t.LogEnd())
	}
	t.took = request.Time.Sub(fired)
	return nil
}

func took(trials []*trial, counts func(*trial) bool) (all []time.Duration) {
	for _, t := range trials {
		if counts(t) {
			all = append(all, t.took)
		}
	}
	return all
}

func compare(trials []*trial, when string, sooner float64) result {
	ours := took(trials, func(t *trial) bool { return !t.baseline && t.phase > 0 })
	slow := took(trials, func(t *trial) bool { return t.baseline })
	ratio := over(median(slow), median(ours))
	return result{
		lines: []line{{
			what:   "Label added or run failed → the model's first request, " + when + ", median",
			figure: seconds(median(ours)), baseline: fmt.Sprintf("%s with %d s polling", seconds(median(slow)), slowPolling),
			ratio: times(ratio) + " sooner", target: fmt.Sprintf("≥ %g× sooner", sooner), met: ratio >= sooner,
		}},
		note: fmt.Sprintf("%d events on each side, stratified over the polling period: from %s to %s, and from %s to %s for the baseline.",
			len(ours), seconds(slices.Min(ours)), seconds(slices.Max(ours)), seconds(slices.Min(slow)), seconds(slices.Max(slow))),
	}
}
