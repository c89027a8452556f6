// Bench measures the real binaries against the stand-ins for GitHub and the model, and prints each figure
// beside its baseline and its target as a Markdown table. It needs Linux. docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// row is one thing to measure. setUp has the machine to itself, and returns the measurement.
type row struct {
	name string
	// waits is true for a row that mostly waits, and so is measured at the same time as the others that do.
	waits bool
	setUp func(context.Context, *bench) (measure, error)
}

type measure func(context.Context) (result, error)

// The first row has the longest wait, which begins with its set-up.
var rows = []row{
	{"quiet", true, afterQuiet},
	{"active", true, afterChange},
	{"spawn", false, spawn},
	{"workspace", false, warmWorkspace},
	{"push", false, pushToStep},
	{"resident", false, pushToAgent},
	{"steps", false, stepGaps},
	{"chat", false, chatCommand},
	{"idle", true, idleFleet},
	{"mixed", true, mixedFleet},
	{"busy", true, busyFleet},
	{"engine", true, idleEngine},
	{"pattern", true, widePattern},
	{"week", false, idleWeek},
	{"memory", false, windowMemory},
	{"launch", false, launch},
	{"waiting", true, waitingSessions},
	{"long", false, longSession},
	{"streaming", false, streaming},
	{"lists", false, listsAndSearch},
	{"operations", false, everyOperation},
	{"views", false, everyView},
	{"size", false, installedSize},
}

func rowNames() (names []string) {
	for _, r := range rows {
		names = append(names, r.name)
	}
	return names
}

func main() {
	log.SetFlags(log.Ltime)
	quick := flag.Bool("quick", false, "shorten the waits and take fewer samples, to try the bench itself")
	origin := flag.Int64(hastenFlag, 0, "for the bench's own use: be an engine whose clock has run fast since this Unix `millisecond`")
	speed := flag.Int64(speedFlag, haste, "for the bench's own use: that clock's `factor`")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: go run ./build bench [-quick] [ROW...]\n\nRows: %s\n\n", strings.Join(rowNames(), ", "))
		flag.PrintDefaults()
	}
	flag.Parse()
	for _, name := range flag.Args() {
		if !slices.Contains(rowNames(), name) {
			fmt.Fprintf(os.Stderr, "There is no row %q.\n\n", name)
			flag.Usage()
			os.Exit(2)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	var err error
	if *origin != 0 {
		err = serveHastened(ctx, *origin, *speed)
	} else {
		err = run(ctx, *quick, flag.Args())
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, quick bool, names []string) error {
	b, err := newBench(quick)
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	report := newReport(quick)
	var together []row
	var groups [][]row
	for _, r := range rows {
		switch {
		case len(names) > 0 && !slices.Contains(names, r.name):
		case r.waits:
			together = append(together, r)
		default:
			groups = append(groups, []row{r})
		}
	}
	var unclean error
	for _, group := range append(groups, together) {
		measureAll(ctx, b, group, report)
		unclean = errors.Join(unclean, b.clear())
		if ctx.Err() != nil {
			return errors.New("the bench was interrupted")
		}
	}
	fmt.Print("\n" + report.markdown())
	return errors.Join(unclean, report.verdict())
}

// measureAll sets the rows up in turn and then measures them at once. A row that fails stops no other.
func measureAll(ctx context.Context, b *bench, group []row, report *report) {
	measures := map[string]measure{}
	for _, r := range group {
		log.Printf("%s: setting up", r.name)
		if m, err := r.setUp(ctx, b); err != nil {
			report.add(r.name, result{}, err)
		} else {
			measures[r.name] = m
		}
	}
	var running sync.WaitGroup
	for name, m := range measures {
		running.Go(func() {
			found, err := m(ctx)
			report.add(name, found, err)
		})
	}
	running.Wait()
}
