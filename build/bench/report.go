package main

import (
	"fmt"
	"log"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/load"
)

// result is what a row found. Its note says what was sampled, for how long.
type result struct {
	lines []line
	note  string
}

// line is one target. The baseline and the ratio are empty where there is nothing to compare with.
type line struct {
	what, figure, baseline, ratio, target string
	met                                   bool
}

type report struct {
	quick bool
	began time.Time
	load  float64

	mu      sync.Mutex // guards results
	results map[string]result
}

func newReport(quick bool) *report {
	return &report{quick: quick, began: time.Now(), load: loadAverage(), results: map[string]result{}}
}

func loadAverage() float64 {
	if average, err := load.Avg(); err == nil {
		return average.Load1
	}
	return 0
}

// add counts a row that could not be measured as missed.
func (r *report) add(name string, found result, err error) {
	if err != nil {
		log.Printf("%s: %v", name, err)
		cause, _, _ := strings.Cut(err.Error(), "\n")
		found = result{lines: []line{{what: "Not measured"}}, note: strings.TrimSuffix(cause, ".") + "."}
	}
	for _, l := range found.lines {
		log.Printf("%s: %s: %s", name, l.what, l.figure)
	}
	found.note += fmt.Sprintf(" Load at its end: %.1f.", loadAverage())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.results[name] = found
}

func (r *report) markdown() string {
	var table, notes strings.Builder
	if r.quick {
		table.WriteString("**A quick run, with short waits and few samples. These are not the real measures.**\n\n")
	}
	table.WriteString("| Row | What | Figure | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|---|\n")
	for _, name := range rowNames() {
		found, ran := r.results[name]
		if !ran {
			continue
		}
		for _, l := range found.lines {
			met := "**no**"
			if l.met {
				met = "yes"
			}
			fmt.Fprintf(&table, "| %s |\n", strings.Join([]string{"`" + name + "`", l.what, l.figure, l.baseline, l.ratio, l.target, met}, " | "))
		}
		fmt.Fprintf(&notes, "- `%s`: %s\n", name, found.note)
	}
	processor := runtime.GOARCH
	if infos, _ := cpu.Info(); len(infos) > 0 && infos[0].ModelName != "" {
		processor = infos[0].ModelName
	}
	return fmt.Sprintf("%s\n%s\nMeasured on %s in %s, on %d cores of %s, with %s and a load of %.1f at the start.\n", &table, &notes,
		r.began.Format(time.DateOnly), minutes(time.Since(r.began)), runtime.NumCPU(), processor, runtime.Version(), r.load)
}

func (r *report) verdict() error {
	missed := slices.DeleteFunc(rowNames(), func(name string) bool {
		return !slices.ContainsFunc(r.results[name].lines, func(l line) bool { return !l.met })
	})
	if len(missed) > 0 {
		return fmt.Errorf("missed: %s", strings.Join(missed, " "))
	}
	return nil
}

type number interface{ ~int | ~int64 | ~float64 }

func median[N number](values []N) N {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func over[N number](a, b N) float64 { return float64(a) / float64(b) }

func times(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }

func minutes(d time.Duration) string { return fmt.Sprintf("%.1f minutes", d.Minutes()) }

func millis(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }

func fromMillis(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

// megabyte is the smaller of the two, which makes every limit the stricter.
const megabyte = 1_000_000

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", over(bytes, megabyte)) }
