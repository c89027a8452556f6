package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"
)

//go:embed errands.txt
var errandsText string

// errand is one line of errands.txt.
type errand struct {
	listing
	keep  string
	waits bool
	// until is what the answer must come to match, and cue what the world does instead of a call. Neither is timed.
	until, cue string
}

func (e errand) timed() bool { return e.until == "" && e.cue == "" }

var errandLine = regexp.MustCompile(`^(?:! (\w+)|(~ )?(?:(\w+) = )?(\w+\.\w+) (.+?)(?: \| (.+)| until (.+))?)$`)

func errands() (all []errand, err error) {
	for text := range strings.SplitSeq(errandsText, "\n") {
		switch m := errandLine.FindStringSubmatch(text); {
		case m != nil:
			all = append(all, errand{listing{name: m[4], input: m[5], command: m[6]}, m[3], m[2] != "", m[7], m[1]})
		case text != "" && text[0] != '#':
			return nil, fmt.Errorf("errands.txt: cannot read %q", text)
		}
	}
	return all, nil
}

// recall gives $name, or for ${name.field} the first such field of the answer that was kept under the name.
func (s *shelf) recall(name string) string {
	name, field, _ := strings.Cut(name, ".")
	if answer, kept := s.answers[name]; kept {
		if m := regexp.MustCompile(`"` + cmp.Or(field, "id") + `": ?"?([^",]*)`).FindSubmatch(answer); m != nil {
			return string(m[1])
		}
	}
	return s.names[name]
}

// round runs each errand once, and adds its time to took. What a surface does not offer goes through the socket, untimed.
func (s *shelf) round(ctx context.Context, way way, all []errand, took [][]time.Duration) error {
	for i, e := range all {
		e.input, e.command = os.Expand(e.input, s.recall), os.Expand(e.command, s.recall)
		var answer []byte
		var err error
		switch began := time.Now(); {
		case e.cue != "":
			err = s.cues[e.cue](ctx)
		case e.until != "":
			answer, err = s.await(ctx, e)
		default:
			if answer, err = way.read(s, ctx, e.listing); errors.Is(err, errNotOffered) {
				answer, err = s.bySocket(ctx, e.listing)
			} else {
				took[i] = append(took[i], time.Since(began))
			}
		}
		if err != nil {
			return fmt.Errorf("%s through %s: %w", cmp.Or(e.cue, e.name+" "+e.input), way.name, err)
		}
		if e.keep != "" {
			s.answers[e.keep] = answer
		}
	}
	return nil
}

func (s *shelf) await(ctx context.Context, e errand) (answer []byte, err error) {
	wanted, err := regexp.Compile(e.until)
	if err != nil {
		return nil, err
	}
	err = s.Wait(ctx, e.until, func(ctx context.Context) (_ bool, err error) {
		answer, err = s.bySocket(ctx, e.listing)
		return wanted.Match(answer), err
	})
	if err != nil {
		err = fmt.Errorf("%w\nThe last answer: %.2000s", err, answer)
	}
	return answer, err
}
