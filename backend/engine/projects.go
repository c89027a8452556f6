package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/project"
	"switchboard/backend/prompt"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

const maxName = 200

func cleanName(field, noun, name string) (string, error) {
	if utf8.RuneCountInString(name) > maxName {
		return "", fault.Field(field, "A %s's %s can have at most %d characters.", noun, field, maxName)
	}
	if name = prompt.Line(name, maxName); name == "" {
		return "", fault.Field(field, "Give the %s a %s.", noun, field)
	}
	return name, nil
}

// AddProject adds the checkout that a folder is in.
func (e *Engine) AddProject(ctx context.Context, in AddProject) (p project.Project, err error) {
	if p.Path, err = absolute("path", in.Path); err != nil {
		return p, err
	}
	if err := readCheckout(ctx, &p); err != nil {
		return p, err
	}
	named := strings.TrimSpace(in.Name) != ""
	if !named {
		in.Name = cmp.Or(prompt.Line(filepath.Base(p.Path), maxName-10), "project")
	}
	if p.Name, err = cleanName("name", "project", in.Name); err != nil {
		return p, err
	}
	return write(e, func(tx *store.Tx) (project.Project, error) {
		others, err := tx.AllProjects()
		if err != nil {
			return p, err
		}
		if i := slices.IndexFunc(others, func(o project.Project) bool { return o.Path == p.Path }); i >= 0 {
			return p, fault.New(fault.Conflict, "%s is already the project %s.", p.Path, others[i].Name)
		}
		for n := 2; !named && nameFree(others, p) != nil; n++ {
			p.Name = fmt.Sprintf("%s-%d", in.Name, n)
		}
		if err := nameFree(others, p); err != nil {
			return p, err
		}
		p.ID, p.CreatedAt = store.NewID(), tx.Now
		return p.Described(), tx.SaveProject(p)
	})
}

func nameFree(projects []project.Project, p project.Project) error {
	if slices.ContainsFunc(projects, func(o project.Project) bool { return o.ID != p.ID && strings.EqualFold(o.Name, p.Name) }) {
		return fault.Field("name", "There is already a project %q. Pick another name.", p.Name)
	}
	return nil
}

// projectID resolves a reference that may be empty.
func (e *Engine) projectID(ref string) (string, error) {
	if ref == "" {
		return "", nil
	}
	p, err := e.store.Project(ref)
	return p.ID, err
}

// Projects lists projects.
func (e *Engine) Projects(_ context.Context, page store.Page) (store.List[project.Project], error) {
	list, err := e.store.Projects(page)
	for i, p := range list.Items {
		list.Items[i] = p.Described()
	}
	return list, err
}

// Project returns one project.
func (e *Engine) Project(_ context.Context, in Ref) (project.Project, error) {
	p, err := e.store.Project(in.ID)
	if err != nil {
		return p, err
	}
	return p.Described(), nil
}

// UpdateProject changes a project. Commands that the user types are approved by that.
func (e *Engine) UpdateProject(ctx context.Context, in UpdateProject) (project.Project, error) {
	if in.Path != nil {
		if err := e.relocate(ctx, in.ID, *in.Path); err != nil {
			return project.Project{}, err
		}
	}
	return write(e, func(tx *store.Tx) (project.Project, error) {
		p, err := tx.Project(in.ID)
		if err != nil {
			return p, err
		}
		if in.Name != nil {
			if p.Name, err = cleanName("name", "project", *in.Name); err != nil {
				return p, err
			}
		}
		if in.Defaults != nil {
			if err := e.checkDefaults(*in.Defaults); err != nil {
				return p, err
			}
			p.Defaults = *in.Defaults
		}
		if in.Commands != nil {
			p.Type(*in.Commands)
		}
		others, err := tx.AllProjects()
		if err := cmp.Or(err, nameFree(others, p), checkChoices(tx.Queries, &p.Defaults)); err != nil {
			return p, err
		}
		return p.Described(), tx.SaveProject(p)
	})
}

// ApproveCommand allows a line from a file to run, or withdraws that. Line is what the user was shown.
type ApproveCommand struct {
	ID       string              `json:"id"`
	Command  project.CommandName `json:"command"`
	Line     string              `json:"line"`
	Withdraw bool                `json:"withdraw,omitzero"`
}

// ApproveCommand allows an imported or a repository's command to run for as long as it stays as it is.
func (e *Engine) ApproveCommand(_ context.Context, in ApproveCommand) (project.Project, error) {
	if !slices.Contains(in.Command.Values(), in.Command) {
		return project.Project{}, fault.Field("command", "There is no command %q. Use install, test or build.", in.Command)
	}
	return write(e, func(tx *store.Tx) (project.Project, error) {
		p, err := tx.Project(in.ID)
		switch {
		case err != nil:
			return p, err
		case in.Withdraw:
			in.Line = ""
		case in.Line == "" || in.Line != p.Resolve().Offered.Line(in.Command):
			return p, fault.New(fault.Conflict, "That is not the %s command that waits for approval in %s. It may have changed: read it again.", in.Command, p.Name)
		}
		p.Approved.Set(in.Command, in.Line)
		return p.Described(), tx.SaveProject(p)
	})
}

// RemoveProject forgets a project, after saving and removing its worktrees and deleting those of its residents.
func (e *Engine) RemoveProject(ctx context.Context, in Ref) (project.Project, error) {
	p, err := e.store.Project(in.ID)
	if err != nil {
		return p, err
	}
	idle := func(q store.Queries) error {
		live, err := q.Sessions(store.SessionFilter{ProjectID: p.ID, States: session.Live()}, store.Page{Limit: 1})
		if err == nil && len(live.Items) > 0 {
			err = fault.New(fault.Conflict, "“%s” has not ended. Stop the project's sessions first.", live.Items[0].Title)
		}
		return err
	}
	if err := idle(e.store.Queries); err != nil {
		return p, err
	}
	// Without its checkout there is no ref to save to, so the worktrees' folders stay where they are.
	if _, gone := git.Open(ctx, p.Path); gone == nil {
		if _, _, err := e.keeper.Clean(ctx, p.ID, e.now()); err != nil {
			return p, fault.New(fault.Conflict, "%v", err)
		}
	}
	if err := e.offboard(ctx, p.ID); err != nil {
		return p, err
	}
	return p, e.store.Write(func(tx *store.Tx) error {
		if err := idle(tx.Queries); err != nil {
			return err
		}
		return tx.RemoveProject(p.ID)
	})
}
