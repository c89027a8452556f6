package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryKindOfLockFileIsKnown(t *testing.T) {
	for name := range strings.FieldsSeq(`package-lock.json npm-shrinkwrap.json web/pnpm-lock.yaml yarn.lock bun.lock bun.lockb go.mod go.sum go.work Cargo.lock
		uv.lock poetry.lock requirements-dev.txt pylock.toml gradle.lockfile packages.lock.json Package.resolved`) {
		require.True(t, IsLock(name), name)
	}
	for name := range strings.FieldsSeq("package.json clock.json lock.go yarn.lock/notes.txt") {
		require.False(t, IsLock(name), name)
	}
}
