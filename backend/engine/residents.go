package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/secret"
	"switchboard/backend/store"
	"switchboard/backend/workspace"
	"switchboard/backend/worktree"
)

// Onboarded is a repository that is registered for sessions, as it stands now.
type Onboarded struct {
	// ID, Project and Path are its project's id, name and folder.
	ID      string             `json:"id"`
	Project string             `json:"project"`
	Path    string             `json:"path"`
	Repo    string             `json:"repo"`
	State   resident.RepoState `json:"state"`
	Reason  string             `json:"reason,omitzero"`
	// Busy is true while it is being cloned or warmed. Once it is false, the state changes only for a new cause.
	Busy bool   `json:"busy"`
	Ref  string `json:"ref"`
	SHA  string `json:"sha,omitzero"`
	// Commands is the whole table, and Unapproved names the rows that do not run yet.
	Commands       project.Commands      `json:"commands"`
	Unapproved     []project.CommandName `json:"unapproved"`
	Toolchain      string                `json:"toolchain,omitzero"`
	InstallSeconds int                   `json:"installSeconds"`
	// WarmResidents is the requested count, and Residents has every one that is registered.
	WarmResidents int                 `json:"warmResidents"`
	Residents     []resident.Resident `json:"residents"`
	Disk          resident.Gauge      `json:"disk"`
	// Warning is only in the reply to a change.
	Warning string `json:"warning,omitzero"`
}

// RepoRef names an onboarded repository: by OWNER/NAME, by a link, or by its project.
type RepoRef struct {
	Repo string `json:"repo"`
}

func (e *Engine) onboarded(ref string) (project.Project, resident.Survey, error) {
	missing := fault.New(fault.NotFound, "%s is not onboarded. `switchboard repo list` shows what is, and `switchboard repo onboard` adds to it.", ref)
	p, err := e.store.Project(ref)
	if fault.Is(err, fault.NotFound) {
		err = missing
	}
	if err != nil {
		return p, resident.Survey{}, err
	}
	s, ok, err := e.residents.Survey(p)
	if !ok && err == nil {
		err = missing
	}
	return p, s, err
}

// Repository returns one onboarded repository, with its residents' logs.
func (e *Engine) Repository(_ context.Context, in RepoRef) (Onboarded, error) {
	p, s, err := e.onboarded(in.Repo)
	if err != nil {
		return Onboarded{}, err
	}
	out := Onboarded{
		ID: p.ID, Project: p.Name, Path: p.Path, Repo: p.Repo, Busy: s.Busy(), Ref: s.Ref, SHA: s.SHA, Toolchain: s.Toolchain,
		InstallSeconds: s.InstallSeconds, WarmResidents: s.Requested, Residents: s.Standings(), Disk: s.Disk,
	}
	if out.State, out.Reason = s.State(); out.State == resident.RepoOnboarding && out.Busy && !e.Running() {
		out.Reason = "It warms up once Switchboard runs. Open the app, or run `switchboard serve`."
	}
	force := p.Resolve()
	for _, name := range project.Install.Values() {
		out.Commands.Set(name, cmp.Or(force.Commands.Line(name), force.Offered.Line(name), p.Detected.Line(name)))
		if _, waits := force.Line(name); waits != nil {
			out.Unapproved = append(out.Unapproved, name)
		}
	}
	return out, nil
}

// Repositories lists the onboarded repositories, without logs.
func (e *Engine) Repositories(ctx context.Context, page store.Page) (list store.List[Onboarded], err error) {
	registered, err := e.store.Registrations(page)
	list.More = registered.More
	for _, r := range registered.Items {
		one, err := e.Repository(ctx, RepoRef{r.ID})
		if fault.Is(err, fault.NotFound) {
			continue
		}
		if err != nil {
			return list, err
		}
		for i := range one.Residents {
			one.Residents[i].Log, one.Residents[i].Logged = nil, 0
		}
		list.Items = append(list.Items, one)
	}
	return list, err
}

// ResidentRef names one of a repository's residents. Zero leaves the choice to the operation.
type ResidentRef struct {
	Repo     string `json:"repo"`
	Resident int    `json:"resident,omitzero"`
}

// member returns the resident that is named, or the first.
func (e *Engine) member(in ResidentRef) (project.Project, resident.Survey, resident.Resident, error) {
	p, s, err := e.onboarded(in.Repo)
	i := slices.IndexFunc(s.Residents, func(r resident.Resident) bool { return r.Number == cmp.Or(in.Resident, 1) })
	switch {
	case err != nil:
	case s.Requested == 0:
		err = noResident(p)
	case i < 0:
		err = fault.Field("resident", "%s has no resident %d. Use a number from 1 to %d.", p.Repo, in.Resident, len(s.Residents))
	default:
		return p, s, s.Residents[i], nil
	}
	return p, s, resident.Resident{}, err
}

func noResident(p project.Project) error {
	return fault.New(fault.Conflict, "%s is registered without a resident, and this needs one. Offboard it, and onboard it again without --no-resident.", p.Repo)
}

// Workload is the sessions that took their worktree from one resident and still have it.
type Workload struct {
	Repo      string                `json:"repo"`
	Resident  int                   `json:"resident"`
	State     resident.State        `json:"state"`
	Worktrees []workspace.Workspace `json:"worktrees"`
	// Live counts those whose session has not ended, and Unknown those whose session is deleted or cannot be found.
	Live    int `json:"live"`
	Unknown int `json:"unknown"`
	// Complete is true when every worktree has a known owner.
	Complete bool           `json:"complete"`
	Disk     resident.Gauge `json:"disk"`
}

// Workload reads a resident's workload, and releases nothing.
func (e *Engine) Workload(_ context.Context, in ResidentRef) (out Workload, err error) {
	p, s, r, err := e.member(in)
	if err != nil {
		return out, err
	}
	if r.State == resident.Pending {
		return out, fault.New(fault.Conflict, "Resident %d of %s is pending, so it has no workload yet. `switchboard repo list` shows when it is warm.", r.Number, p.Repo)
	}
	out = Workload{Repo: p.Repo, Resident: r.Number, State: s.Standing(r).State, Disk: s.Disk}
	out.Worktrees, err = e.store.Workload(p.ID, r.Number)
	for _, w := range out.Worktrees {
		if _, failure := e.store.Session(w.SessionID); failure != nil {
			out.Unknown++
		} else if w.InUse {
			out.Live++
		}
	}
	out.Complete = out.Unknown == 0
	return out, err
}

// RepoRun is how a command of the table went in a resident's worktree.
type RepoRun struct {
	Repo     string             `json:"repo"`
	State    resident.RepoState `json:"state"`
	Resident int                `json:"resident,omitzero"`
	SHA      string             `json:"sha,omitzero"`
	Line     string             `json:"line"`
	Failed   bool               `json:"failed"`
	Message  string             `json:"message"`
	Output   string             `json:"output"`
	Disk     resident.Gauge     `json:"disk"`
}

// TestRepository runs the test command in a warm worktree.
func (e *Engine) TestRepository(ctx context.Context, in ResidentRef) (RepoRun, error) {
	return e.runInResident(ctx, in, project.Test)
}

// BuildRepository runs the build command in a warm worktree.
func (e *Engine) BuildRepository(ctx context.Context, in ResidentRef) (RepoRun, error) {
	return e.runInResident(ctx, in, project.Build)
}

func (e *Engine) runInResident(ctx context.Context, in ResidentRef, name project.CommandName) (out RepoRun, err error) {
	p, s, _, err := e.member(in)
	if err != nil {
		return out, err
	}
	file, err := e.config.File()
	if err == nil {
		err = file.Restrictions.CheckRepo(principal.From(ctx), p.Repo)
	}
	if err != nil {
		return out, err
	}
	out.Repo, out.Disk = p.Repo, s.Disk
	out.State, _ = s.State()
	if out.Line, err = p.Resolve().Line(name); err != nil {
		return out, err
	}
	if out.Line == "" {
		out.Line, out.Message = project.Nothing, p.Repo+" has no "+string(name)+" command, so nothing ran. Give one with `switchboard repo reconfigure`."
		return out, nil
	}
	err = e.residents.Lend(ctx, p, in.Resident, func(ctx context.Context, r resident.Resident, marker string) error {
		repo, err := e.keeper.Open(ctx, &p)
		if err != nil {
			return err
		}
		if err := worktree.Furnish(ctx, repo, r.Path); err != nil {
			return err
		}
		output := git.Tail{Limit: 16 << 10}
		failure := worktree.Stream(ctx, r.Path, out.Line, worktree.Patience, &output, marker)
		out.Resident, out.SHA, out.Output, out.Message = r.Number, r.SHA, secret.Redactor(git.Environ())(output.String()), "`"+out.Line+"` passed."
		if out.Failed = failure != nil; out.Failed {
			out.Message = failure.Error()
		}
		return ctx.Err()
	})
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		return out, fault.New(fault.Conflict, "The command was stopped, because %s was offboarded or Switchboard is quitting.", p.Repo)
	}
	if now, failure := e.Repository(ctx, RepoRef{p.ID}); failure == nil {
		out.State = now.State
	}
	return out, err
}
