// Package receipt proves a change by running the project's tests before and after it. Both runs are in
// fresh checkouts, so nothing that an agent left lying in its worktree, and nothing that it said, counts.
package receipt

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"switchboard/backend/git"
	"switchboard/backend/worktree"
)

// Proof is what the two runs showed.
type Proof string

// The verdicts.
const (
	Fixed         Proof = "failed before, passes now"
	NotReproduced Proof = "passed before too: not reproduced"
	StillFails    Proof = "still fails"
	// Unknown is for when a checkout could not be set up or the tests never ended, which proves nothing.
	Unknown Proof = "could not be checked"
)

// Values lists every verdict.
func (Proof) Values() []Proof { return []Proof{Fixed, NotReproduced, StillFails, Unknown} }

// Receipt is the evidence for one state of the files.
type Receipt struct {
	Verdict Proof  `json:"verdict"`
	Command string `json:"command"`
	// Before is of the base with the new and changed tests laid over it, and After of the result.
	Before Trial `json:"before"`
	After  Trial `json:"after"`
	// Tests are the test files that were laid over the base, and DeletedTests those that the change removes.
	Tests        []string `json:"tests"`
	DeletedTests []string `json:"deletedTests"`
	// Tree is the git tree that was tested.
	Tree string `json:"tree"`
}

// Trial is one run of the tests.
type Trial struct {
	Passed bool   `json:"passed"`
	Output string `json:"output"`
	// Trouble says why the tests gave no answer, if they gave none.
	Trouble string `json:"trouble,omitzero"`
}

// Doubt says why a person should look before the change is published, or nothing if there is no reason.
func (r Receipt) Doubt() string {
	switch {
	case r.Verdict != Fixed && r.Verdict != NotReproduced:
		return "Tests: " + string(r.Verdict) + "."
	case len(r.DeletedTests) > 0:
		return "The change deletes tests."
	}
	return ""
}

// Summary is the receipt for a pull request. It holds no output and no command, which the user may not have seen.
func (r Receipt) Summary() string {
	text := fmt.Sprintf("Tests, run by Switchboard: **%s**.", r.Verdict)
	if n := len(r.DeletedTests); n > 0 {
		text += fmt.Sprintf("\n\n**Test files deleted: %d.**", n)
	}
	return text
}

// Subject is a change to prove.
type Subject struct {
	Repo git.Repo
	// Base is a commit, and Tree the result's files.
	Base, Tree string
	// Scratch is a folder's path that the checkouts may use and delete.
	Scratch       string
	Install, Test string
}

// Make runs the tests twice. A test that fails is a finding, not an error.
func Make(ctx context.Context, s Subject) (Receipt, error) {
	changes, err := worktree.Between(ctx, s.Repo, s.Base, s.Tree)
	if err != nil {
		return Receipt{}, err
	}
	r := Receipt{Command: s.Test, Tree: s.Tree}
	var all, tests []worktree.Difference
	for _, change := range changes {
		switch all = append(all, change); {
		// A script that the command names decides what passes, as a test does.
		case !IsTest(change.Path) && !slices.ContainsFunc(strings.Fields(s.Test), func(word string) bool { return path.Clean(word) == change.Path }):
		case change.Deleted:
			r.DeletedTests = append(r.DeletedTests, change.Path)
		default:
			tests, r.Tests = append(tests, change), append(r.Tests, change.Path)
		}
	}
	// A test that only moved would otherwise be there twice, which fails many a build by itself.
	for _, change := range changes {
		if change.MovedTo != "" && slices.Contains(r.Tests, change.MovedTo) {
			tests = append(tests, change)
			r.DeletedTests = slices.DeleteFunc(r.DeletedTests, func(name string) bool { return name == change.Path })
		}
	}
	if r.Before, err = s.try(ctx, tests); err != nil {
		return r, err
	}
	if r.After, err = s.try(ctx, all); err != nil {
		return r, err
	}
	switch {
	case r.After.Trouble == "" && !r.After.Passed:
		r.Verdict = StillFails
	case r.After.Trouble != "" || r.Before.Trouble != "":
		r.Verdict = Unknown
	case r.Before.Passed:
		r.Verdict = NotReproduced
	default:
		r.Verdict = Fixed
	}
	return r, nil
}

func (s Subject) try(ctx context.Context, changes []worktree.Difference) (trial Trial, err error) {
	err = worktree.Borrow(ctx, s.Repo, s.Scratch, s.Base, changes, func() error {
		failure := worktree.Furnish(ctx, s.Repo, s.Scratch)
		if failure == nil && s.Install != "" {
			trial.Output, failure = worktree.Run(ctx, s.Scratch, s.Install, worktree.Patience)
		}
		if failure == nil {
			trial.Output, failure = worktree.Run(ctx, s.Scratch, s.Test, worktree.Patience)
			if trial.Passed = failure == nil; trial.Passed || errors.Is(failure, worktree.ErrFailed) {
				return nil
			}
		}
		trial.Trouble = failure.Error()
		return ctx.Err()
	})
	return trial, err
}

var (
	testFolder = regexp.MustCompile(`(?i)(^|/)(tests?|specs?|__tests__|__snapshots__|__mocks__|testdata|e2e)/`)
	testFile   = regexp.MustCompile(`(?i:^test[_.-]|^conftest\.py$|[._-](test|spec)s?\.|\.(bats|feature)$)|[a-z0-9](Tests?|Spec)\.\w+$`)
)

// IsTest goes by the names that tests and their data have in the common languages.
func IsTest(file string) bool {
	return testFolder.MatchString(file) || testFile.MatchString(path.Base(file))
}
