package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"switchboard/backend/backup"
	"switchboard/backend/defaults"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/fault"
	"switchboard/backend/mcp"
	"switchboard/backend/pipeline"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/store"
	"switchboard/backend/trigger"
)

// ExportSettings names the sections to export, or none for all.
type ExportSettings struct {
	Sections []backup.SectionName `json:"sections,omitzero"`
}

// ImportSettings is a settings file with what the user decides about it.
type ImportSettings struct {
	Text string `json:"text"`
	backup.ImportOptions
	// Digest is that of the preview which the user saw. If it is given, no other changes are made.
	Digest string `json:"digest,omitzero"`
}

// ImportResult is what an import changed.
type ImportResult struct {
	backup.ImportPreview
	// Backup is the settings file with everything as it was. There is none if nothing changed.
	Backup string `json:"backup,omitzero"`
}

func readHere(q store.Queries) (here backup.Here, err error) {
	// Without a home, paths are written in full. Projects' paths are resolved, so it must be too.
	if dir, err := os.UserHomeDir(); err == nil {
		here.Home, _ = filepath.EvalSymlinks(dir)
	}
	var errs [10]error
	here.Settings, errs[0] = q.Settings()
	here.Profiles, errs[1] = q.Profiles()
	here.Projects, errs[2] = q.AllProjects()
	here.Triggers, errs[3] = q.AllTriggers()
	here.Worked, errs[4] = q.WorkedProjects()
	here.LiveProfiles, errs[5] = q.LiveProfiles()
	here.Pipelines, errs[6] = q.Pipelines()
	here.Servers, errs[7] = q.Servers()
	here.Mine, errs[8] = q.Scope(store.Mine(principal.User))
	here.Scopes = map[string]defaults.Overrides{}
	for i := 0; i < len(here.Projects) && errs[9] == nil; i++ {
		id := here.Projects[i].ID
		here.Scopes[id], errs[9] = q.Scope(store.ProjectScope(id))
	}
	return here, errors.Join(errs[:]...)
}

// ExportSettings returns a settings file.
func (e *Engine) ExportSettings(_ context.Context, in ExportSettings) (backup.Exported, error) {
	here, err := store.Read(e.store, readHere)
	if err != nil {
		return backup.Exported{}, err
	}
	return backup.Export(here, in.Sections)
}

// checkouts is the disk as one import sees it. It remembers git's answers, so that planning again inside
// the transaction keeps no other writer waiting for git.
type checkouts struct {
	read  func(*project.Project) error
	known map[string]project.Project
}

func newCheckouts(ctx context.Context) checkouts {
	return checkouts{func(p *project.Project) error { return readCheckout(ctx, p) }, map[string]project.Project{}}
}

func (checkouts) IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (c checkouts) Checkout(typed string) (p project.Project, err error) {
	p, known := c.known[typed]
	if !known {
		if p.Path, err = absolute("path", typed); err == nil && !c.IsFolder(p.Path) {
			err = fault.Field("path", "There is no folder %s. Clone the repository first.", p.Path)
		}
		if err == nil {
			err = c.read(&p)
		}
		if err != nil {
			p = project.Project{Problem: err.Error()}
		}
		c.known[typed] = p
	}
	if p.Path == "" {
		return p, fault.Field("path", "%s", p.Problem)
	}
	return p, nil
}

func (e *Engine) planImport(disk checkouts, in ImportSettings) (file backup.File, plan backup.Plan, err error) {
	if file, err = backup.Parse(in.Text); err != nil {
		return file, plan, err
	}
	here, err := store.Read(e.store, readHere)
	if here.Config = e.config.State().File; err == nil {
		plan, err = file.Plan(here, disk, in.ImportOptions)
	}
	return file, plan, err
}

// PreviewImport says what an import would change.
func (e *Engine) PreviewImport(ctx context.Context, in ImportSettings) (backup.ImportPreview, error) {
	_, plan, err := e.planImport(newCheckouts(ctx), in)
	return plan.Preview, err
}

// ImportSettings backs everything up and then applies a settings file, all or nothing.
func (e *Engine) ImportSettings(ctx context.Context, in ImportSettings) (ImportResult, error) {
	disk := newCheckouts(ctx)
	file, _, err := e.planImport(disk, in)
	if err != nil {
		return ImportResult{}, err
	}
	var (
		here backup.Here
		plan backup.Plan
	)
	// Reading config.yaml can wait for an editor, which no transaction should.
	configured := e.config.State().File
	result, err := write(e, func(tx *store.Tx) (result ImportResult, err error) {
		if here, err = readHere(tx.Queries); err != nil {
			return result, err
		}
		here.Config = configured
		if plan, err = file.Plan(here, disk, in.ImportOptions); err != nil {
			return result, err
		}
		if in.Digest != "" && in.Digest != plan.Preview.Digest {
			return result, fault.New(fault.Conflict, "Something has changed since the preview, so nothing was imported. Look at the preview again.")
		}
		for _, folder := range plan.Preview.Folders {
			if folder.By == backup.NotFound {
				return result, fault.Field("folders", "Nothing was imported, because the project %s has no folder on this computer. Say where it is, or leave it out.", folder.Project)
			}
		}
		if result.ImportPreview = plan.Preview; plan.Preview.Changes == 0 {
			return result, nil
		}
		if result.Backup, err = e.backUp(here); err != nil {
			return result, fault.New(fault.NeedsUser, "Nothing was imported, because the backup could not be written: %v. Make room in the data folder, or mend its permissions.", err)
		}
		return result, applyImport(tx, here, plan)
	})
	if err != nil {
		return result, err
	}
	for _, gone := range plan.RemoveServers {
		e.servers.Drop(gone.ID)
		e.forgetSecrets(ctx, gone, mcp.Server{})
	}
	for _, changed := range plan.SaveServers {
		if s, err := e.store.ServerNamed(changed.Name); err == nil {
			e.restartServer(s)
			if i := slices.IndexFunc(here.Servers, func(was mcp.Server) bool { return was.ID == s.ID }); i >= 0 {
				e.forgetSecrets(ctx, here.Servers[i], s)
			}
		}
	}
	return result, nil
}

// backUp writes a file that only the user can read, and has it on disk before the import is.
func (e *Engine) backUp(here backup.Here) (string, error) {
	text, err := backup.Snapshot(here)
	dir := e.options.Home.Backups()
	if err := errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, e.clock.Now().Format("settings-2006-01-02-150405-*.json"))
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	return file.Name(), errors.Join(err, file.Sync(), file.Close())
}

func applyImport(tx *store.Tx, here backup.Here, plan backup.Plan) error {
	var errs []error
	if plan.Settings != nil {
		errs = append(errs, tx.SaveSettings(*plan.Settings))
	}
	for _, p := range plan.SaveProfiles {
		errs = append(errs, tx.SaveProfile(p), releaseProfile(tx, p.Name))
	}
	for _, p := range plan.RemoveProfiles {
		errs = append(errs, tx.RemoveProfile(p), releaseProfile(tx, p.Name))
	}
	for _, d := range plan.SaveServers {
		_, err := tx.ImportServer(d)
		errs = append(errs, err)
	}
	for _, s := range plan.RemoveServers {
		errs = append(errs, tx.DeleteServer(s))
	}
	for _, t := range plan.RemoveTriggers {
		errs = append(errs, deleteTrigger(tx, &t))
	}
	for _, t := range plan.PauseTriggers {
		errs = append(errs, dispatch.Pause(tx, t, "An import changed its pipeline. Check that, then resume."))
	}
	for _, t := range plan.PauseInstructed {
		errs = append(errs, dispatch.Pause(tx, t, "An import changed the instructions that it runs with. Check them, then resume."))
	}
	if plan.Mine != nil {
		errs = append(errs, tx.SaveScope(store.Mine(principal.User), *plan.Mine))
	}
	for _, p := range plan.RemovePipelines {
		errs = append(errs, tx.DeletePipeline(p))
	}
	ids, idsByName := map[string]string{}, map[string]string{}
	for _, p := range here.Projects {
		ids[p.Path], idsByName[p.Name] = p.ID, p.ID
	}
	for _, p := range plan.SaveProjects {
		if p.ID == "" {
			p.ID, p.CreatedAt = store.NewID(), tx.Now
		}
		ids[p.Path], idsByName[p.Name] = p.ID, p.ID
		errs = append(errs, tx.SaveProject(p), tx.SaveScope(store.ProjectScope(p.ID), plan.SaveScopes[p.Path]))
	}
	pipelineIDs := map[string]string{}
	for _, p := range here.Pipelines {
		pipelineIDs[p.Name] = p.ID
	}
	for _, p := range plan.SavePipelines {
		if p.ID == "" {
			p.ID, p.CreatedAt = store.NewID(), tx.Now
		}
		p.ProjectID, pipelineIDs[p.Name] = ids[p.Folder], p.ID
		errs = append(errs, tx.SavePipeline(p.Pipeline))
	}
	// A project takes its pipelines with it, so those that move have moved by now.
	for _, p := range plan.RemoveProjects {
		errs = append(errs, tx.RemoveProject(p.ID))
	}
	for _, planned := range plan.SaveTriggers {
		t := planned.Was
		if t.ID == "" {
			t = trigger.Trigger{ID: store.NewID(), ProjectID: ids[planned.Folder], CreatedAt: tx.Now}
		} else {
			// What waits was picked up by the old filter, and must not start with the file's prompt.
			errs = append(errs, dispatch.Pause(tx, t, backup.PausedReason))
		}
		t.Draft, t.Paused, t.PausedReason = planned.Draft, true, backup.PausedReason
		if t.Runs != nil {
			t.Runs = &pipeline.Start{Pipeline: pipelineIDs[t.Runs.Pipeline], Leave: t.Runs.Leave}
		}
		for i := range t.Steps {
			// What was deleted keeps that for its name, and fails the step with it.
			s := &t.Steps[i]
			s.Project, s.Pipeline = cmp.Or(idsByName[s.Project], s.Project), cmp.Or(pipelineIDs[s.Pipeline], s.Pipeline)
		}
		t.Rebaseline(tx.Now)
		errs = append(errs, vetJobs(tx, t), tx.SaveTrigger(t))
	}
	return errors.Join(append(errs, dispatch.PauseUnfit(tx))...)
}
