package app

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/wailsapp/wails/v2/pkg/menu"

	"switchboard/frontend"
)

// The pages of a window bind none of the table's keys, so a shortcut that no menu has would do nothing.
func TestEveryShortcutIsInOneMenuAndSendsItsCommand(t *testing.T) {
	var table commandTable
	require.NoError(t, json.Unmarshal(frontend.Commands, &table))
	for _, system := range []string{"linux", "windows", "darwin"} {
		chosen := make(chan string)
		bar, err := menuBar(system, func(id string) { chosen <- id })
		require.NoError(t, err)
		sent, roles := map[string]string{}, map[menu.Role]bool{}
		for _, top := range bar.Items {
			if roles[top.Role] = true; top.SubMenu == nil {
				continue
			}
			for _, item := range top.SubMenu.Items {
				require.True(t, item.IsSeparator() || item.Label != "", "%s names a command that the table lacks", top.Label)
				if item.Accelerator != nil {
					item.Click(nil)
					sent[<-chosen] += item.Label
				}
			}
		}
		taken := map[string]bool{}
		for id, c := range table.Commands {
			if c.Keys != "" {
				require.Equal(t, c.Label, sent[id], system)
				require.False(t, taken[c.Keys], c.Keys)
				taken[c.Keys] = true
			}
		}
		require.Equal(t, system == "darwin", roles[menu.EditMenuRole])
		require.Equal(t, system == "darwin", sent["quit"] == "")
	}
}
