package cli

import (
	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/home"
	"switchboard/backend/principal"
	"switchboard/backend/transport/host"
)

func databaseCommands() *cobra.Command {
	return group("database", "Back up and restore the database",
		command("backup", "Copy the database now; a running engine does so once a day", plain(api.BackUpDatabase), func(p *printer, b engine.DatabaseBackup) {
			p.line("Wrote %s.", b.Path)
		}),
		command("backups", "List the backups, newest first", func(*call) ([]engine.DatabaseBackup, error) {
			dir, err := home.Find()
			if err != nil {
				return nil, err
			}
			return engine.DatabaseBackups(dir)
		}, func(p *printer, backups []engine.DatabaseBackup) {
			table(p, backups, "No backups yet. Make one with `switchboard database backup`.", "MADE,SIZE,FILE", func(b engine.DatabaseBackup) []string {
				return []string{when(b.At), size(b.Bytes), b.Path}
			})
		}),
		command("restore [FILE]", "Bring back the newest backup, or FILE, and keep the database that it replaces", restoreDatabase, func(p *printer, done engine.Restored) {
			p.line("Restored %s. The database that it replaced is in %s.", done.From, done.Kept)
			p.line("Unfinished sessions are stopped, triggers take what is there as seen, and tokens must be made again. In Slack only the owner is heard.")
		}),
	)
}

func restoreDatabase(c *call) (engine.Restored, error) {
	if principal.From(c.ctx) != principal.User {
		return engine.Restored{}, fault.New(fault.Forbidden, "Only the user may restore the database, in their own terminal.")
	}
	dir, err := home.Find()
	if err != nil {
		return engine.Restored{}, err
	}
	return host.Restore(c.ctx, dir, c.optionalID())
}
