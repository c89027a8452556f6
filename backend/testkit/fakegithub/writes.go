package fakegithub

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"time"
	"unicode/utf8"
)

// Labels returns the names of an issue's labels, sorted.
func (r *Repo) Labels(number int) []string {
	defer r.server.lock()()
	names := []string{}
	for _, l := range r.mustIssue(number).labels {
		names = append(names, l.name)
	}
	slices.Sort(names)
	return names
}

// UpdatedAt returns when an issue last changed.
func (r *Repo) UpdatedAt(number int) time.Time {
	defer r.server.lock()()
	return r.mustIssue(number).updated
}

// Assignees returns an issue's assignees.
func (r *Repo) Assignees(number int) []string {
	defer r.server.lock()()
	return slices.Clone(r.mustIssue(number).assignees)
}

// Relabellings returns each change to an issue's labels in order, as "+name" or "-name".
func (r *Repo) Relabellings(number int) (changes []string) {
	defer r.server.lock()()
	for _, e := range r.mustIssue(number).events {
		if e.label != "" {
			changes = append(changes, map[string]string{"labeled": "+", "unlabeled": "-"}[e.kind]+e.label)
		}
	}
	return changes
}

// Writes matches the API requests that may change something.
func Writes(r Request) bool { return r.Kind == REST && r.Method != http.MethodGet && !r.GraphQLQuery }

func getLabel(c *call) answer {
	at := indexOfLabel(c.repo.labels, c.params["name"])
	if at < 0 {
		return notFound()
	}
	return jsonAnswer(http.StatusOK, c.repo.labelJSON(c.repo.labels[at]))
}

var color = regexp.MustCompile(`^([0-9a-fA-F]{6})?$`)

func createLabel(c *call) answer {
	var in struct{ Name, Color, Description string }
	switch {
	case json.NewDecoder(c.req.Body).Decode(&in) != nil:
		return refusal(http.StatusBadRequest, "Problems parsing JSON")
	case !c.repo.canPush(Maintainer):
		return notFound()
	case in.Name == "" || utf8.RuneCountInString(in.Name) > 50:
		return invalidField("Label", "name")
	case !color.MatchString(in.Color):
		return invalidField("Label", "color")
	case utf8.RuneCountInString(in.Description) > 100:
		return invalidField("Label", "description")
	case indexOfLabel(c.repo.labels, in.Name) >= 0:
		return invalid(object{"resource": "Label", "field": "name", "code": "already_exists"})
	}
	clear(c.repo.tags)
	return jsonAnswer(http.StatusCreated, c.repo.labelJSON(c.repo.labelNamed(in.Name)))
}

// removeLabel refuses with 404, the only refusal that the description lists, so it looks like a label that has gone.
func removeLabel(c *call, i *issue) answer {
	if !c.repo.canPush(Maintainer) {
		return notFound()
	}
	if !c.repo.unlabel(i, c.params["name"]) {
		return refusal(http.StatusNotFound, "Label does not exist")
	}
	clear(c.repo.tags)
	return jsonAnswer(http.StatusOK, renderAll(i.labels, c.repo.labelJSON))
}

// addAssignees silently ignores what it may not do, as GitHub does.
func addAssignees(c *call, i *issue) answer {
	var in struct{ Assignees []string }
	if json.NewDecoder(c.req.Body).Decode(&in) != nil {
		return refusal(http.StatusBadRequest, "Problems parsing JSON")
	}
	for _, login := range in.Assignees {
		if c.repo.canPush(Maintainer) && c.repo.canPush(login) {
			c.repo.assign(i, login, Maintainer)
		}
	}
	clear(c.repo.tags)
	return jsonAnswer(http.StatusCreated, c.repo.issueJSON(i))
}
