package app

import (
	"fmt"

	"switchboard/backend/engine"
	"switchboard/backend/transport/host"
)

// offerRestore asks whether to replace a damaged database with its newest backup. It returns damage if it does not.
func (a *app) offerRestore(damage error) error {
	backups, err := engine.DatabaseBackups(a.dir)
	if err != nil || len(backups) == 0 {
		return damage
	}
	question := fmt.Sprintf("Restore the backup of %s? The damaged database is kept in the backups folder, and your worktrees and branches stay as they are.",
		backups[0].At.Time().Local().Format("2 January, 15:04"))
	if a.ask("Switchboard's database is damaged", question) != yes {
		return damage
	}
	_, err = host.Restore(a.life, a.dir, backups[0].Path)
	return err
}
