package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/op"
	"switchboard/backend/testkit/stage"
)

// everyQuery times each operation that only reads and needs no more than a record's id, on each surface that
// offers it, with a long history and a short one.
func everyQuery(ctx context.Context, b *bench) (measure, error) {
	short, err := b.newShelf(ctx, 100, 100)
	if err != nil {
		return nil, err
	}
	long, err := b.newShelf(ctx, 100_000, 5_000)
	// These are as slow as the programs and hosts that they ask.
	outside := []string{"app.doctor", "profiles.inspect", "projects.facts", "cards.boards", "cards.labels"}
	return func(ctx context.Context) (found result, err error) {
		var timed []pageTime
		var left []string
		for _, spec := range api.Table.Specs() {
			if !spec.Query {
				continue
			}
			times := timeQuery(stage.User(ctx), spec, pick(b, 15, 3), short, long, slices.Contains(outside, spec.Name))
			if timed = append(timed, times...); len(times) == 0 {
				left = append(left, spec.Name)
			}
		}
		slowest := slices.MaxFunc(timed, func(a, b pageTime) int { return cmp.Compare(a.long, b.long) })
		found.lines = []line{slowest.line("The slowest of all reading operations", "≤ 50 ms", slowest.long <= 50*time.Millisecond)}
		found.note = fmt.Sprintf("%d pairs of an operation and a surface. Not timed, since they need more than an id or ask another program: %s.", len(timed), strings.Join(left, ", "))
		return found, ctx.Err()
	}, err
}

func timeQuery(ctx context.Context, spec op.Spec, samples int, short, long *shelf, skip bool) (timed []pageTime) {
	service, _, _ := strings.Cut(spec.Name, ".")
	_, takesID := spec.In.FieldByName("ID")
	for surface, read := range map[string]func(*shelf, context.Context, listing) error{"socket": (*shelf).bySocket, "HTTP": (*shelf).byHTTP, "MCP": (*shelf).byMCP} {
		took := map[*shelf][]time.Duration{}
		for _, s := range slices.Repeat([]*shelf{short, long}, samples) {
			page := listing{name: spec.Name, input: "{}"}
			if takesID {
				page.input = fmt.Sprintf(`{"id": %q}`, s.ids[service])
			}
			began := time.Now()
			if skip || read(s, ctx, page) != nil {
				break
			}
			took[s] = append(took[s], time.Since(began))
		}
		if len(took[long]) == samples {
			now := pageTime{spec.Name + ", " + surface, median(took[long]), median(took[short])}
			log.Printf("queries: %s: %s: %v, and %v with 100", surface, spec.Name, now.long, now.short)
			timed = append(timed, now)
		}
	}
	return timed
}

func (s *shelf) bySocket(ctx context.Context, page listing) error {
	_, err := s.Call(ctx, page.name, []byte(page.input))
	return err
}
