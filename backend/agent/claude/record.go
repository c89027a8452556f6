package claude

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"

	"switchboard/backend/agent/child"
)

// record finds the file in which claude keeps a conversation. The zero value is a conversation that has none yet.
type record struct{ projects, name string }

func recordOf(env []string, conversationID string) record {
	home := cmp.Or(child.Lookup(env, "HOME"), child.Lookup(env, "USERPROFILE"))
	return record{filepath.Join(cmp.Or(child.Lookup(env, profileVariable), filepath.Join(home, ".claude")), "projects"), conversationID + ".jsonl"}
}

// holds reports whether the conversation has an input. The file's form is claude's own, so any doubt is a no.
func (r record) holds(inputID string) bool {
	folders, _ := os.ReadDir(r.projects)
	for _, folder := range folders {
		if lines, _ := os.ReadFile(filepath.Join(r.projects, folder.Name(), r.name)); bytes.Contains(lines, []byte(`"uuid":"`+inputID+`"`)) {
			return true
		}
	}
	return false
}
