package fakegithub

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestGraphQLIsHeldToGitHubsSchema(t *testing.T) {
	read := func(mutation, variables string) ([]Mutation, error) {
		return Mutations(strings.NewReader(fmt.Sprintf(`{"query":%q,"variables":%s}`, "mutation($ids: [ID!]!) {"+mutation+"}", variables)))
	}
	const add, ids = `addLabelsToLabelable(input: {labelableId: "I", labelIds: $ids}) { clientMutationId }`, `{"ids":["L"]}`
	mutations, err := read(add, ids)
	require.NoError(t, err)
	require.Equal(t, []Mutation{{Key: "addLabelsToLabelable", Add: true, Issue: "I", Labels: []string{"L"}}}, mutations)

	for _, bad := range [][2]string{
		{add, `{"ids":null}`},
		{strings.Replace(add, "labelableId", "issueId", 1), ids},
		{strings.Replace(add, "clientMutationId", "labels", 1), ids},
		{`updateIssue(input: {id: "I", labelIds: $ids}) { clientMutationId }`, ids},
	} {
		_, err := read(bad[0], bad[1])
		require.Error(t, err, bad)
	}
}
