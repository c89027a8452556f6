package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/backup"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
)

// sectionsFlag adds --only, and returns the way to read it.
func sectionsFlag(cmd *cobra.Command) func() ([]backup.SectionName, error) {
	given := cmd.Flags().StringSlice("only", nil, "only these `SECTIONS`: "+strings.Join(words(backup.Settings.Values()), ", "))
	return func() (sections []backup.SectionName, err error) {
		for _, word := range *given {
			name, err := oneOf("--only", strings.TrimSpace(word), backup.Settings.Values()...)
			if err != nil {
				return nil, err
			}
			sections = append(sections, name)
		}
		return sections, nil
	}
}

type exported struct {
	Path   string   `json:"path"`
	Hidden []string `json:"hidden"`
}

func exportSettings() *cobra.Command {
	var sections func() ([]backup.SectionName, error)
	cmd := command("export FILE", "Write the settings, profiles, projects, pipelines, triggers and servers to a file, without credentials", func(c *call) (done exported, err error) {
		var in engine.ExportSettings
		if in.Sections, err = sections(); err != nil {
			return done, err
		}
		file, err := do(c, api.ExportSettings, in)
		if err != nil {
			return done, err
		}
		return exported{c.args[0], file.Hidden}, backup.WriteFile(c.args[0], file.Text)
	}, func(p *printer, done exported) {
		p.line("Exported to %s.", done.Path)
		for _, place := range done.Hidden {
			p.line("A credential was left out of %s.", place)
		}
	})
	sections = sectionsFlag(cmd)
	return cmd
}

func importSettings() *cobra.Command {
	var (
		in                 engine.ImportSettings
		sections           func() ([]backup.SectionName, error)
		folders, skipped   []string
		dryRun, yes, shown bool
	)
	cmd := command("import FILE", "Import a settings file, after backing everything up; its triggers come in paused", func(c *call) (result engine.ImportResult, err error) {
		if in.Sections, err = sections(); err != nil {
			return result, err
		}
		if in.Folders, err = folderChoices(folders, skipped); err != nil {
			return result, err
		}
		if in.Text, err = backup.ReadFile(c.args[0]); err != nil {
			return result, err
		}
		if result.ImportPreview, err = do(c, api.PreviewImport, in); err != nil || dryRun {
			return result, err
		}
		if missing := missingFolders(result.Folders); missing != "" {
			return result, fault.New(fault.Invalid, "Nothing was imported.\n%s", missing)
		}
		if c.person != nil && !yes && result.Changes > 0 {
			showPreview(c.err, result.ImportPreview)
			if shown, err = c.confirm("Import this?"); err != nil || !shown {
				return result, cmp.Or(err, fault.New(fault.Confirm, "Nothing was imported."))
			}
		}
		in.Digest = result.Digest
		return do(c, api.ImportSettings, in)
	}, func(p *printer, result engine.ImportResult) {
		if !shown {
			showPreview(p, result.ImportPreview)
		}
		switch missing := missingFolders(result.Folders); {
		case missing != "":
			p.block("", missing)
			p.line("Nothing was changed. The import needs a folder for each project first.")
		case dryRun:
			p.line("Nothing was changed. Without --dry-run this makes %s.", count(result.Changes, "change"))
		case result.Backup == "":
			p.line("Nothing to change.")
		default:
			p.line("Imported %s. Everything as it was is in a backup. To go back:", count(result.Changes, "change"))
			p.line(`  switchboard settings import "%s" --replace`, result.Backup)
		}
	})
	sections = sectionsFlag(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&dryRun, "dry-run", false, "show what would change, and change nothing")
	flags.BoolVar(&in.Replace, "replace", false, "also remove what the file's sections do not have; sessions and their work stay")
	flags.StringArrayVar(&folders, "folder", nil, "`PROJECT=PATH`: where one of the file's projects is on this computer")
	flags.StringArrayVar(&skipped, "skip", nil, "leave out this `PROJECT` with its pipelines and triggers")
	flags.StringArrayVar(&in.Programs, "allow-program", nil, "take the file's editor or terminal if it is exactly this `LINE`")
	flags.BoolVar(&yes, "yes", false, "do not ask, even on a terminal")
	return cmd
}

func folderChoices(folders, skipped []string) (choices []backup.FolderChoice, err error) {
	for _, pair := range folders {
		name, path, _ := strings.Cut(pair, "=")
		if name == "" || path == "" {
			return nil, usage("--folder takes PROJECT=PATH, such as api=~/code/api, not %q.", pair)
		}
		// A shell leaves a tilde after = alone, and the engine knows it.
		if !strings.HasPrefix(path, "~") {
			if path, err = absolute("PATH", path); err != nil {
				return nil, err
			}
		}
		choices = append(choices, backup.FolderChoice{Project: strings.TrimSpace(name), Path: path})
	}
	for _, name := range skipped {
		choices = append(choices, backup.FolderChoice{Project: strings.TrimSpace(name), Skip: true})
	}
	return choices, nil
}

func missingFolders(folders []backup.FolderMatch) string {
	var lines []string
	for _, f := range folders {
		if f.By == backup.NotFound {
			lines = append(lines, visible(joined(" ",
				cmp.Or(f.Problem, "The project "+f.Project+only(f.Was != "", " ("+joined(" in ", f.Repository, f.Was)+")")+" is not on this computer."),
				"Add --folder "+strconv.Quote(f.Project+"=PATH"), "or --skip "+strconv.Quote(f.Project)+"."), ""))
		}
	}
	return strings.Join(lines, "\n")
}

func showPreview(p *printer, preview backup.ImportPreview) {
	for _, section := range preview.Sections {
		p.line("%s%s", capital(section.Name), only(section.Unchanged > 0, " ("+strconv.Itoa(section.Unchanged)+" unchanged)"))
		for _, change := range section.Changes {
			paused := section.Name == backup.Triggers && slices.Contains([]backup.ChangeAction{backup.Added, backup.Changed}, change.Action)
			p.line("  %-8s %s%s%s", change.Action, change.Name, only(paused, " (paused)"), only(change.Note != "", ". "+change.Note))
			for _, f := range change.Fields {
				const margin = "           "
				first, rest, _ := strings.Cut(only(f.From != "", f.From+" → ")+cmp.Or(f.To, "(not set)"), "\n")
				p.line("%s%s: %s", margin, f.Field, first)
				p.block(margin+strings.Repeat(" ", len(f.Field)+2), rest)
			}
		}
	}
	for _, f := range preview.Folders {
		if f.Path != "" {
			p.line("The folder for %s is %s (by %s).", f.Project, f.Path, f.By)
		}
	}
	for _, program := range preview.Programs {
		if !program.Allowed {
			p.line("The file's %s is a program, and is left out. To take it, add --allow-program with this line: %s", program.Setting, program.Line)
		}
	}
	for _, warning := range preview.Warnings {
		p.line("Warning: %s", warning)
	}
}
