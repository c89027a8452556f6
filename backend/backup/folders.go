package backup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/project"
)

// Disk answers a plan's questions about this computer's folders.
type Disk interface {
	// Checkout returns the git checkout that holds a folder, as a project without an id or a name.
	Checkout(path string) (project.Project, error)
	IsFolder(path string) bool
}

// findFolders places each project that is needed: where the user says, else at the file's path, else at
// the one project here with its repository. Each way has its turn for all before the next.
func (p *planner) findFolders() error {
	choices := map[string]FolderChoice{}
	for _, choice := range p.options.Folders {
		if !slices.ContainsFunc(p.doc.Folders, func(f folderEntry) bool { return key(f.Project) == key(choice.Project) }) {
			return fault.Field("folders", "The file has no project %q.", choice.Project)
		}
		choices[key(choice.Project)] = choice
	}
	needed := names{}
	for _, name := range p.projectNames(p.sections) {
		needed[key(name)] = true
	}
	for _, f := range p.doc.Folders {
		if needed[key(f.Project)] {
			p.Preview.Folders = append(p.Preview.Folders, FolderMatch{Project: f.Project, Was: f.Path, Repository: f.Repository, By: NotFound})
		}
	}
	taken := map[string]string{}
	for _, by := range []FoundBy{ByChoice, ByPath, ByRepository, ByName} {
		for i := range p.Preview.Folders {
			match := &p.Preview.Folders[i]
			choice, chosen := choices[key(match.Project)]
			if match.By != NotFound || chosen != (by == ByChoice) {
				continue
			}
			if choice.Skip {
				match.By = Skipped
				continue
			}
			found, err := p.look(by, *match, choice.Path)
			switch other := taken[found.Path]; {
			case err != nil:
				match.Problem = err.Error()
			case other != "" && chosen:
				match.Problem = fmt.Sprintf("%s is already the folder for %s. Pick another.", found.Path, other)
			case other == "" && found.Path != "":
				match.By, match.Path, taken[found.Path] = by, found.Path, match.Project
				p.place(*match, found)
			}
		}
	}
	return nil
}

// look returns the project that one way finds, which has no path if there is none.
func (p *planner) look(by FoundBy, match FolderMatch, chosen string) (project.Project, error) {
	sameRepository := func(own project.Project) bool { return strings.EqualFold(repositoryOf(own), match.Repository) }
	var found []project.Project
	switch by {
	case ByChoice:
		return p.at(chosen)
	case ByPath:
		if path := p.here.local(match.Was); path != "" {
			// A folder that merely lies in some checkout is not that project, unless the repository says so.
			if own, err := p.at(path); err == nil && (match.Repository != "" && sameRepository(own) || own.Path == path && (match.Repository == "" || own.Repo == "")) {
				return own, nil
			}
		}
	case ByRepository:
		found = slices.DeleteFunc(slices.Clone(p.here.Projects), func(own project.Project) bool { return own.Repo == "" || !sameRepository(own) })
	default:
		found = slices.DeleteFunc(slices.Clone(p.here.Projects), func(own project.Project) bool {
			return key(own.Name) != key(match.Project) || !sameRepository(own) && match.Was+match.Repository != ""
		})
	}
	if len(found) == 1 {
		return found[0], nil
	}
	return project.Project{}, nil
}

// at returns the project or the checkout at a path. A project counts even while its folder is away.
func (p *planner) at(path string) (found project.Project, err error) {
	known := func(path string) int {
		return slices.IndexFunc(p.here.Projects, func(own project.Project) bool { return own.Path == path })
	}
	i := known(path)
	if i < 0 {
		if found, err = p.disk.Checkout(path); err != nil {
			return project.Project{}, err
		}
		i = known(found.Path)
	}
	if i >= 0 {
		found = p.here.Projects[i]
	}
	return found, nil
}

// place notes where a project is. One that is new here gets the file's name, or the next that is free.
func (p *planner) place(match FolderMatch, found project.Project) {
	if match.Repository != "" && !strings.EqualFold(repositoryOf(found), match.Repository) {
		p.warn("%s was a checkout of %s, and %s is one of %s.", match.Project, match.Repository, found.Path, cmp.Or(repositoryOf(found), "no GitHub repository"))
	}
	if found.ID == "" {
		found.Name = match.Project
		for n := 2; p.usedNames[key(found.Name)]; n++ {
			found.Name = fmt.Sprintf("%s-%d", match.Project, n)
		}
		p.usedNames[key(found.Name)] = true
	}
	p.places[key(match.Project)] = found
}
