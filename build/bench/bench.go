package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"
)

// bench is what the rows of one run share.
type bench struct {
	quick bool
	dir   string
	// cores keeps the starts that are timed from coinciding.
	cores calendar
	// timing counts the rows whose first minutes a simulation must not disturb.
	timing sync.WaitGroup
	// idle is the fleet that two rows observe, and empty the empty window's binary. Set-ups make them.
	idle  *idleWatch
	empty string

	mu      sync.Mutex // guards closers
	closers []func() error
}

func newBench(quick bool) (*bench, error) {
	if runtime.GOOS != "linux" {
		return nil, errors.New("the bench reads /proc and drives an X display, so it runs only on Linux")
	}
	dir, err := os.MkdirTemp("", "bench")
	return &bench{quick: quick, dir: dir}, err
}

// pick returns what the real measure uses, or its stand-in for a quick run.
func pick[T any](b *bench, full, quick T) T {
	if b.quick {
		return quick
	}
	return full
}

// later has clear call end.
func (b *bench) later(end func() error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closers = append(b.closers, end)
}

// clear ends everything that the rows have started, newest first.
func (b *bench) clear() (err error) {
	for _, end := range slices.Backward(b.closers) {
		err = errors.Join(err, end())
	}
	b.closers = nil
	return err
}

// calendar hands out stretches of time that do not overlap.
type calendar struct {
	mu     sync.Mutex
	booked []time.Time
}

// turn is long enough for one start and its short session.
const turn = 3 * time.Second

// book takes the turn that begins at a time, if it is free.
func (c *calendar) book(at time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.ContainsFunc(c.booked, func(other time.Time) bool { return at.Sub(other).Abs() < turn }) {
		return false
	}
	c.booked = append(c.booked, at)
	return true
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// patience bounds every wait for something that should come within a minute or two.
const patience = 4 * time.Minute

// poll asks until holds says yes. It is for what can only be watched from outside.
func poll(ctx context.Context, what string, every time.Duration, holds func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !holds() {
		if err := sleep(ctx, every); err != nil {
			return fmt.Errorf("waiting for %s: %w", what, err)
		}
	}
	return nil
}
