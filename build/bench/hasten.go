package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/engine"
	"switchboard/backend/home"
	"switchboard/backend/proc"
)

const (
	hastenFlag = "hastened-since"
	speedFlag  = "hastened-by"
	// haste is as fast as the clock can go while the engine's own work stays short beside a round trip.
	haste = 30
)

// fastClock runs some times as fast as the real one. Two processes with the same origin agree on the time.
type fastClock struct {
	origin time.Time
	speed  time.Duration
}

func (c fastClock) Now() time.Time                         { return c.origin.Add(time.Since(c.origin) * c.speed) } //nolint:durationcheck // speed is a factor
func (c fastClock) Since(t time.Time) time.Duration        { return c.Now().Sub(t) }
func (c fastClock) Until(t time.Time) time.Duration        { return t.Sub(c.Now()) }
func (c fastClock) Sleep(d time.Duration)                  { time.Sleep(d / c.speed) }
func (c fastClock) After(d time.Duration) <-chan time.Time { return time.After(d / c.speed) }

func (c fastClock) NewTicker(d time.Duration) clockwork.Ticker {
	return clockwork.NewRealClock().NewTicker(d / c.speed)
}

func (c fastClock) NewTimer(d time.Duration) clockwork.Timer {
	return clockwork.NewRealClock().NewTimer(d / c.speed)
}

func (c fastClock) AfterFunc(d time.Duration, f func()) clockwork.Timer {
	return clockwork.NewRealClock().AfterFunc(d/c.speed, f)
}

// serveHastened is the engine of a simulation. It has a process of its own to get the stage's environment.
func serveHastened(ctx context.Context, origin, speed int64) error {
	if os.Getenv(home.Variable) == "" {
		return errors.New("-" + hastenFlag + " is only for the bench's own data folders")
	}
	dir, err := home.Find()
	if err != nil {
		return err
	}
	e, err := engine.Open(ctx, engine.Options{Home: dir, Run: true, Clock: fastClock{time.UnixMilli(origin), time.Duration(speed)}})
	if err != nil {
		return err
	}
	return errors.Join(e.Serve(ctx), e.Close())
}

// simulate runs a new fleet on a fast clock for as long as play lasts, and returns its traffic.
func (b *bench) simulate(ctx context.Context, play func(*scene) error) (traffic, error) {
	return b.simulateAt(ctx, haste, func(s *scene, _ int) error { return play(s) })
}

// simulateAt is simulate at any speed. play also gets the engine's process.
func (b *bench) simulateAt(ctx context.Context, speed int, play func(s *scene, pid int) error) (traffic, error) {
	b.timing.Wait()
	s, err := b.newFleet(ctx, fleetFilters)
	if err != nil {
		return traffic{}, err
	}
	self, err := os.Executable()
	if err = errors.Join(err, s.Stop()); err != nil {
		return traffic{}, err
	}
	clock := fastClock{time.UnixMilli(time.Now().UnixMilli()), time.Duration(speed)}
	s.GitHub.SetClock(clock)
	s.GitHub.SetLatency(roundTrip / clock.speed)
	cmd := proc.Command(ctx, self, "-"+hastenFlag, strconv.FormatInt(clock.origin.UnixMilli(), 10), "-"+speedFlag, strconv.Itoa(speed))
	cmd.Env, cmd.Stderr = s.Env(), os.Stderr
	if err := cmd.Start(); err != nil {
		return traffic{}, err
	}
	err = s.nextLook(ctx, s.repos[0].list(kinds[0]))
	from := clock.Now()
	if err == nil {
		err = play(s, cmd.Process.Pid)
	}
	found := s.traffic(from, clock.Now())
	if err = errors.Join(err, cmd.Process.Signal(syscall.SIGTERM), cmd.Wait()); err != nil {
		return found, fmt.Errorf("the simulation: %w\n%s", err, s.LogEnd())
	}
	return found, nil
}

// simulated describes a simulation beside the real time. One that fell behind would show fewer requests.
func simulated(fast, actual traffic) string {
	return fmt.Sprintf("The real binary was observed for %s: %d counted of %d requests, %.0f a minute. The engine also ran for %s on a clock %d times as fast: %d counted of %d, %.0f a minute.",
		minutes(actual.length()), len(actual.counted().requests), len(actual.requests), actual.per(time.Minute),
		minutes(fast.length()), haste, len(fast.counted().requests), len(fast.requests), fast.per(time.Minute))
}

// countedPerHour is the worse of the real time scaled to an hour and the simulation's worst hour.
func countedPerHour(fast, actual traffic) float64 {
	return max(actual.counted().per(time.Hour), fast.counted().per(time.Hour), float64(fast.counted().most(time.Hour)))
}
