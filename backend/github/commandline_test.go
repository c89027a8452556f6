package github_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/github"
)

// written has, for each line, its cards and then * if it may change others.
var written = map[string]string{
	`gh issue view 3 && gh pr checks 4`:                                 "",
	`gh api repos/acme/api/issues/3/comments --jq length`:               "",
	`gh api -X GET search/issues -f q=bug`:                              "",
	`gh api graphql -f query='query { viewer { login } }'`:              "",
	`curl localhost; sigh issue edit 3`:                                 "",
	`gh issue edit 3 4 --add-label again`:                               "3 4",
	`gh issue -R acme/api comment 3 -b "See 9"; gh pr ready 5`:          "3 5",
	`gh --repo=acme/api issue close 3`:                                  "3",
	`gh api -X POST "repos/acme/api/issues/3/labels" -f 'labels[]=x'`:   "3",
	`gh issue edit 3 $more --add-label again`:                           "*",
	`gh issue edit --add-label again 3`:                                 "*",
	`gh issue comment 3 -b Done && gh issue create -t Next`:             "3 *",
	`gh project item-add 1 --owner acme --url $url`:                     "*",
	`gh api repos/acme/api/issues/$n/comments -f body=x`:                "*",
	`gh api graphql -f query='mutation { x }'`:                          "*",
	`gh api graphql -F query=@move.graphql`:                             "*",
	`curl -d @body http://api.github.localhost/repos/acme/api/issues/3`: "*",
}

func TestWhatACommandWritesToGitHub(t *testing.T) {
	for line, want := range written {
		got, others := github.WrittenBy(line)
		if others {
			got = append(got, "*")
		}
		require.Equal(t, want, strings.Join(got, " "), line)
	}
}

func FuzzWrittenBy(f *testing.F) {
	for line := range written {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		cards, _ := github.WrittenBy(line)
		for _, card := range cards {
			require.Regexp(t, `^\d+$`, card)
		}
	})
}
