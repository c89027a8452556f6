package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/github"
	"switchboard/backend/op"
	"switchboard/backend/project"
	"switchboard/backend/resident"
	"switchboard/backend/source"
	"switchboard/backend/store"
	"switchboard/backend/worktree"
)

// RepoSettings is what onboarding and reconfiguring can set. What is left out stays, or has its default.
type RepoSettings struct {
	// Ref is a branch. The default is the repository's default branch.
	Ref string `json:"ref,omitzero"`
	// Install, Test and Build are shell lines. An empty one clears its row.
	Install *string `json:"install,omitzero"`
	Test    *string `json:"test,omitzero"`
	Build   *string `json:"build,omitzero"`
	// WarmResidents is how many worktrees to keep warm.
	WarmResidents *int `json:"warmResidents,omitzero"`
	// InstallSeconds is how long a resident's install may take.
	InstallSeconds *int `json:"installSeconds,omitzero"`
}

func (in RepoSettings) lines() map[project.CommandName]*string {
	return map[project.CommandName]*string{project.Install: in.Install, project.Test: in.Test, project.Build: in.Build}
}

func (in RepoSettings) check(ctx context.Context, anyFolder string) error {
	const day = 86_400
	var given project.Commands
	for name, line := range in.lines() {
		if line != nil {
			given.Set(name, *line)
		}
	}
	switch {
	case in.WarmResidents != nil && *in.WarmResidents < 1:
		return fault.Field("warmResidents", "A repository cannot have %d warm residents. Use 1 or more; for none, onboard it with --no-resident.", *in.WarmResidents)
	case in.InstallSeconds != nil && (*in.InstallSeconds < 1 || *in.InstallSeconds > day):
		return fault.Field("installSeconds", "An install cannot be limited to %d seconds. Use from 1 second to 24 hours.", *in.InstallSeconds)
	case len(in.Ref) > 255:
		return fault.Field("ref", "A branch's name can have at most 255 characters. Check its spelling.")
	case in.Ref != "":
		if err := (git.Repo{Dir: anyFolder}).CheckBranch(ctx, in.Ref); err != nil {
			return fault.Field("ref", "%v", err)
		}
	}
	return given.Check()
}

// Onboard registers a repository.
type Onboard struct {
	// Repo is OWNER/NAME, a link, or a project.
	Repo       string `json:"repo"`
	NoResident bool   `json:"noResident,omitzero"`
	RepoSettings
}

// Onboard registers a repository and returns. Cloning and warming follow.
func (e *Engine) Onboard(ctx context.Context, in Onboard) (Onboarded, error) {
	if in.NoResident && in.WarmResidents != nil {
		return Onboarded{}, fault.Field("warmResidents", "Give a count of warm residents or --no-resident, not both.")
	}
	if err := in.check(ctx, string(e.options.Home)); err != nil {
		return Onboarded{}, err
	}
	p, isNew, err := e.projectToOnboard(ctx, in.Repo)
	if err != nil {
		return Onboarded{}, err
	}
	if !in.NoResident {
		in.WarmResidents = cmp.Or(in.WarmResidents, new(1))
	}
	in.Ref = cmp.Or(in.Ref, p.DefaultBranch, "main")
	found := e.detect(ctx, p, in.Ref)
	err = e.store.Write(func(tx *store.Tx) error {
		other, known, err := tx.ProjectWith(p.Source())
		if err != nil {
			return err
		}
		if _, taken, err := tx.Registration(other.ID); err != nil || taken {
			return cmp.Or(err, fault.New(fault.Conflict, "%s is already onboarded. Change it with `switchboard repo reconfigure`, or offboard it first.", p.Repo))
		}
		switch {
		case !isNew:
			p, err = tx.Project(p.ID)
		case known:
			p = other
		default:
			err = e.placeClone(tx, &p)
		}
		if err != nil {
			return err
		}
		return configure(ctx, tx, p, resident.Registration{ID: p.ID, InstallSeconds: int(worktree.Patience.Seconds())}, in.RepoSettings, &found)
	})
	return e.changed(ctx, p.ID, found.warning, err)
}

// projectToOnboard returns the repository's project, or else one to be cloned that is not stored yet.
func (e *Engine) projectToOnboard(ctx context.Context, ref string) (p project.Project, isNew bool, err error) {
	named, isAddress := project.ParseAddress(ref)
	switch p, err = e.store.Project(ref); {
	case err == nil && p.CloneFrom == "":
		if p, err = e.gitHubProject(ctx, p.ID); err != nil {
			return p, false, err
		}
		named = p.Source()
	case err == nil:
		named = p.Source()
	case !fault.Is(err, fault.NotFound, fault.Invalid):
		return p, false, err
	case !isAddress:
		return p, false, fault.Field("repo", "%.200q is not a repository. Give OWNER/NAME, such as acme/api, or its link.", ref)
	default:
		// gh gives an enterprise token to any host, so a link must not choose one that the user has not.
		host, _ := auth.DefaultHost()
		remote, err := github.PickRemote([]github.Remote{{URL: "https://" + cmp.Or(named.Host, host) + "/" + named.Name}})
		if err != nil {
			return p, false, fault.Field("repo", "%s is on %s, which gh is not set up for. Run `gh auth login --hostname %[2]s`, and check GH_HOST.", named.Name, named.Host)
		}
		named.Host, isNew = remote.Host, true
	}
	var there struct {
		github.Repository
		CloneURL string `json:"clone_url"`
	}
	if _, err := e.github.Client(named.Host).Get(github.Urgent(ctx), github.RepoPath(named.Name), "", &there); err != nil {
		return p, false, fault.New(fault.From(err).Kind, "gh cannot reach %s, so it was not onboarded. %v", named.Name, err)
	}
	if isNew {
		// It may be a project under the name that it has since been given.
		named = source.Repo{Host: named.Host, Name: there.Name}
		if known, ok, err := e.store.ProjectWith(named); ok || err != nil {
			return known, false, err
		}
		p = project.Project{ID: store.NewID(), Host: named.Host, Repo: named.Name, Remote: "origin", CloneFrom: there.CloneURL}
	}
	p.DefaultBranch = there.DefaultBranch
	return p, isNew, nil
}

// placeClone gives a project that is to be cloned a free name and a folder in the data folder.
func (e *Engine) placeClone(tx *store.Tx, p *project.Project) error {
	others, err := tx.AllProjects()
	_, name, _ := strings.Cut(p.Repo, "/")
	p.Name, p.CreatedAt = name, tx.Now
	for n := 2; nameFree(others, *p) != nil; n++ {
		p.Name = fmt.Sprintf("%s-%d", name, n)
	}
	// A clone whose project was removed still has its sessions' branches, and serves again.
	folder := filepath.Join(string(e.options.Home), "repos", worktree.Slug(p.Host, "host"), filepath.FromSlash(strings.ToLower(p.Repo)))
	if p.Path = folder; slices.ContainsFunc(others, func(o project.Project) bool { return o.Path == folder }) {
		p.Path += "-" + p.ID
	}
	return err
}

// ReconfigureRepo changes an onboarded repository.
type ReconfigureRepo struct {
	Repo string `json:"repo"`
	RepoSettings
}

// Reconfigure changes a repository's commands, ref or count. A new ref has its commands detected again.
func (e *Engine) Reconfigure(ctx context.Context, in ReconfigureRepo) (Onboarded, error) {
	p, s, err := e.onboarded(in.Repo)
	if err == nil {
		err = in.check(ctx, string(e.options.Home))
	}
	if err != nil {
		return Onboarded{}, err
	}
	var found *detection
	var warning string
	if in.Ref != "" && (in.Ref != s.Ref || s.Problem != "") {
		found = new(e.detect(ctx, p, in.Ref))
		warning = found.warning
	}
	err = e.store.Write(func(tx *store.Tx) error {
		reg, ok, err := tx.Registration(p.ID)
		if !ok {
			return cmp.Or(err, fault.New(fault.NotFound, "%s has just been offboarded. Onboard it again.", p.Repo))
		}
		if reg.Requested == 0 && in.WarmResidents != nil {
			return noResident(p)
		}
		if p, err = tx.Project(p.ID); err != nil {
			return err
		}
		return configure(ctx, tx, p, reg, in.RepoSettings, found)
	})
	return e.changed(ctx, p.ID, warning, err)
}

func (e *Engine) changed(ctx context.Context, id, warning string, err error) (Onboarded, error) {
	if err != nil {
		return Onboarded{}, err
	}
	out, err := e.Repository(ctx, RepoRef{id})
	out.Warning = warning
	return out, err
}

// configure stores a project and its registration with the settings. found is nil if the ref stays.
func configure(ctx context.Context, tx *store.Tx, p project.Project, reg resident.Registration, in RepoSettings, found *detection) error {
	if reg.ProblemKind != fault.NotFound && reg.Problem != "" {
		reg.Fetched("", nil)
	}
	if found != nil {
		p.Detected = found.Commands
		reg = resident.Registration{ID: reg.ID, Ref: in.Ref, Requested: reg.Requested, InstallSeconds: reg.InstallSeconds, Toolchain: found.Toolchain}
		reg.Fetched("", found.missing)
	}
	for name, line := range in.lines() {
		if line != nil {
			p.Give(name, *line, op.May(ctx, op.Manage))
		}
	}
	reg.Requested, reg.InstallSeconds = *cmp.Or(in.WarmResidents, &reg.Requested), *cmp.Or(in.InstallSeconds, &reg.InstallSeconds)
	residents, err := tx.Residents(p.ID)
	if err := cmp.Or(err, fitsFleet(tx.Queries, reg.Requested-len(residents)), tx.SaveProject(p), tx.SaveRegistration(reg)); err != nil {
		return err
	}
	for len(residents) < reg.Requested {
		residents = append(residents, resident.Resident{ProjectID: p.ID, Number: len(residents) + 1, State: resident.Pending})
	}
	for _, r := range residents {
		if r.Number > reg.Requested || found != nil || r.State == resident.Failed && (in.Install != nil || in.InstallSeconds != nil) {
			err = tx.Evict(&r, "")
		}
		if err := cmp.Or(err, tx.SaveResident(r)); err != nil {
			return err
		}
	}
	return nil
}

func fitsFleet(q store.Queries, more int) error {
	if more <= 0 {
		return nil
	}
	settings, err := q.Settings()
	if err != nil {
		return err
	}
	have, err := q.FleetSize()
	if err == nil && more > settings.MostResidents-have {
		err = fault.New(fault.Conflict, "The fleet cap is %d residents and %d are registered, pending and retained ones included, so there is no room for %d more. "+
			"Offboard a repository, onboard with --no-resident, or raise the setting mostResidents.", settings.MostResidents, have, more)
	}
	return err
}
