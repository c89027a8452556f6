package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// children reads the kernel's own lists, which is quick enough to do every few milliseconds.
func children(pid int) (found []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, path := range lists {
		text, _ := os.ReadFile(path)
		for field := range strings.FieldsSeq(string(text)) {
			if child, err := strconv.Atoi(field); err == nil {
				found = append(found, child)
			}
		}
	}
	return found
}

// family is a process with all that descend from it.
func family(pid int) []int {
	found := []int{pid}
	for _, child := range children(pid) {
		found = append(found, family(child)...)
	}
	return found
}

func commandLine(pid int) []byte {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return text
}

func isClaude(pid int) bool { return bytes.Contains(commandLine(pid), []byte("claude")) }

// isAgent tells a session's claude from one that is asked for its version or its models.
func isAgent(pid int) bool {
	text := commandLine(pid)
	return bytes.Contains(text, []byte("--session-id")) || bytes.Contains(text, []byte("--resume"))
}

var (
	rss = regexp.MustCompile(`(?m)^Rss: +(\d+) kB`)
	pss = regexp.MustCompile(`(?m)^Pss: +(\d+) kB`)
	// anonymous is the part of rss that is no file's.
	anonymous = regexp.MustCompile(`(?m)^Anonymous: +(\d+) kB`)
)

// memory sums one kind of it over processes, in bytes.
func memory(kind *regexp.Regexp, pids ...int) (total int64, err error) {
	for _, pid := range pids {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		if match := kind.FindSubmatch(text); match != nil {
			kilobytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
			total += kilobytes * 1024
		}
	}
	if total == 0 {
		return 0, fmt.Errorf("the processes %v have gone", pids)
	}
	return total, nil
}
