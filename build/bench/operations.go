package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/op"
	"switchboard/backend/testkit/mcpserve"
	"switchboard/backend/testkit/stage"
)

//go:embed errands.txt
var errandsText string

// errand is one line of errands.txt.
type errand struct {
	listing
	keep  string
	waits bool
}

func errands() (all []errand) {
	for _, m := range regexp.MustCompile(`(?m)^(~ )?(?:(\w+) = )?(\w+\.\w+) (.+)$`).FindAllStringSubmatch(errandsText, -1) {
		all = append(all, errand{listing{name: m[3], input: m[4]}, m[2], m[1] != ""})
	}
	return all
}

// everyOperation runs the errands through each surface, with a long history and a short one.
func everyOperation(ctx context.Context, b *bench) (measure, error) {
	short, long, err := b.newShelves(ctx)
	if err != nil {
		return nil, err
	}
	server, err := mcpserve.New(mcpserve.Options{})
	if err != nil {
		return nil, err
	}
	b.later(func() error { server.Kill(); return nil })
	server.Set(watched, `{"state": "passed"}`)
	return func(ctx context.Context) (result, error) {
		ctx = stage.User(ctx)
		if err := errors.Join(short.name(ctx, server), long.name(ctx, server)); err != nil {
			return result{}, err
		}
		rounds, all := pick(b, 7, 2), errands()
		var own, waiting []pageTime
		for _, way := range []way{{"socket", (*shelf).bySocket}, {"HTTP", (*shelf).byHTTP}, {"MCP", (*shelf).byMCP}} {
			took := map[*shelf][][]time.Duration{short: make([][]time.Duration, len(all)), long: make([][]time.Duration, len(all))}
			for _, s := range slices.Repeat([]*shelf{short, long}, rounds) {
				if err := s.round(ctx, way, all, took[s]); err != nil {
					return result{}, err
				}
			}
			for i, e := range all {
				if len(took[long][i]) == 0 {
					continue
				}
				now := pageTime{e.name + ", " + way.name, median(took[long][i]), median(took[short][i])}
				log.Printf("operations: %s: %v, and %v with 100", now.page, now.long, now.short)
				if e.waits {
					waiting = append(waiting, now)
				} else {
					own = append(own, now)
				}
			}
		}
		byTime := func(a, b pageTime) int { return cmp.Compare(a.long, b.long) }
		slowest, longest := slices.MaxFunc(own, byTime), slices.MaxFunc(waiting, byTime)
		untimed := slices.DeleteFunc(api.Table.Specs(), func(spec op.Spec) bool {
			return slices.ContainsFunc(all, func(e errand) bool { return e.name == spec.Name })
		})
		var names []string
		for _, spec := range untimed {
			names = append(names, spec.Name)
		}
		return result{
			lines: []line{slowest.line("The slowest operation", "≤ 50 ms", slowest.long <= 50*time.Millisecond)},
			note: fmt.Sprintf("The median of %d rounds. Of those that wait for something else, the longest was `%s` with %s. Not timed here: %s.",
				rounds, longest.page, millis(longest.long), strings.Join(names, ", ")),
		}, nil
	}, nil
}

// name gives values to the names that errands.txt begins with.
func (s *shelf) name(ctx context.Context, server *mcpserve.Server) error {
	settings, err := api.GetSettings.JSON(ctx, s, engine.None{})
	if err != nil {
		return err
	}
	exported, err := api.ExportSettings.Call(ctx, s, engine.ExportSettings{})
	if err != nil {
		return err
	}
	said, err := api.ReadMessages.Call(ctx, s, engine.ReadMessages{ID: s.names["session"]})
	if err != nil {
		return err
	}
	toImport, err := op.Encode(engine.ImportSettings{Text: exported.Text})
	s.names["settings"], s.names["exported"], s.names["address"] = string(settings), string(toImport), server.URL
	s.names["repo"], s.names["folder"], s.names["seq"] = s.repos[0].Name(), s.Sandbox.Home, fmt.Sprint(said.Messages[0].Seq)
	return err
}

// round runs each errand once, and adds its time to took. What a surface does not offer goes through the socket, untimed.
func (s *shelf) round(ctx context.Context, way way, all []errand, took [][]time.Duration) error {
	for i, e := range all {
		e.input = os.Expand(e.input, func(name string) string { return s.names[name] })
		began := time.Now()
		answer, err := way.read(s, ctx, e.listing)
		if errors.Is(err, errNotOffered) {
			answer, err = s.bySocket(ctx, e.listing)
		} else {
			took[i] = append(took[i], time.Since(began))
		}
		if err == nil && e.keep != "" {
			var made struct{ ID, Digest string }
			err = json.Unmarshal(answer, &made)
			s.names[e.keep], s.names[e.keep+"Digest"] = made.ID, cmp.Or(made.Digest, s.names[e.keep+"Digest"]) // an agent is not told it
		}
		if err != nil {
			return fmt.Errorf("%s through %s: %w", e.name, way.name, err)
		}
	}
	return nil
}
