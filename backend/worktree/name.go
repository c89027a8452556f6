// Package worktree gives each session a checkout of its own and reads, commits, saves and removes what
// is done there. It never changes the user's checkout or a branch that it did not make, every step can be
// repeated after a crash, and it deletes no work that is not in a ref.
package worktree

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	branchPrefix = "switchboard/"
	maxSlug      = 48
)

var (
	accents  = regexp.MustCompile(`\p{Mn}+`)
	nonWords = regexp.MustCompile(`[^a-z0-9]+`)
	// Windows allows no file or folder with these names.
	devices = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)$`)
)

// Slug turns any hint into at most 48 lower-case ASCII letters, digits and inner dashes. If nothing of
// the hint is left it uses the fallback, and then "session".
func Slug(hint, fallback string) string { return cmp.Or(slug(hint), slug(fallback), "session") }

func slug(text string) string {
	text = strings.ToLower(accents.ReplaceAllString(norm.NFKD.String(text), ""))
	text = strings.Trim(nonWords.ReplaceAllString(text, "-"), "-")
	text = strings.TrimRight(text[:min(len(text), maxSlug)], "-")
	return devices.ReplaceAllString(text, "$1-1")
}

// BranchName returns "switchboard/SLUG", numbered from 2 while taken says so. It does not ask git:
// Ensure steps around the branches that the repository already has.
func BranchName(hint, fallback string, taken func(branch string) bool) string {
	return freeName(branchPrefix+Slug(hint, fallback), taken)
}

func freeName(wanted string, taken func(string) bool) string {
	name := wanted
	for n := 2; taken(name); n++ {
		name = wanted + "-" + strconv.Itoa(n)
	}
	return name
}
