package fakegithub

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

func (s *Server) queryNode() object {
	return object{
		"__typename":      "Query",
		"viewer":          s.ownerNode(Maintainer),
		"repositoryOwner": func(args arguments) any { return s.ownerNode(fmt.Sprint(args["login"])) },
		"repository": func(args arguments) any {
			name := fmt.Sprint(args["owner"], "/", args["name"])
			if r := s.names[strings.ToLower(name)]; r != nil && !r.revoked {
				return r.node()
			}
			return objection{"NOT_FOUND", "Could not resolve to a Repository with the name '" + name + "'."}
		},
		"node": func(args arguments) any {
			if b := s.boardByID(fmt.Sprint(args["id"])); b != nil {
				return b.node()
			}
			return noNode(args["id"])
		},
	}
}

func noNode(id any) objection {
	return objection{"NOT_FOUND", fmt.Sprintf("Could not resolve to a node with the global id of '%s'", id)}
}

func (s *Server) boardByID(id string) *Board {
	if at := slices.IndexFunc(s.boards, func(b *Board) bool { return !b.deleted && nodeID("PVT", b.id) == id }); at >= 0 {
		return s.boards[at]
	}
	return nil
}

func (s *Server) mutationNode() object {
	relabel := func(name string, add bool) resolver {
		return func(args arguments) any { return s.mutate(labelMutation(name, add, args)) }
	}
	return object{
		"__typename":                    "Mutation",
		"addLabelsToLabelable":          relabel("addLabelsToLabelable", true),
		"removeLabelsFromLabelable":     relabel("removeLabelsFromLabelable", false),
		"updateProjectV2ItemFieldValue": s.moveItem,
	}
}

func (s *Server) moveItem(args arguments) any {
	in := decode[struct {
		ProjectID, ItemID, FieldID string
		Value                      struct{ SingleSelectOptionID string }
	}](args["input"])
	b := s.boardByID(in.ProjectID)
	if b == nil {
		return noNode(in.ProjectID)
	}
	at := slices.IndexFunc(b.items, func(it *item) bool { return nodeID("PVTI", it.id) == in.ItemID })
	switch {
	case at < 0:
		return noNode(in.ItemID)
	case in.FieldID != nodeID("PVTSSF", b.id):
		return noNode(in.FieldID)
	case b.statusName(in.Value.SingleSelectOptionID) == "":
		return objection{"UNPROCESSABLE", "The single select option Id does not belong to the field"}
	}
	b.items[at].move(Maintainer, in.Value.SingleSelectOptionID)
	return object{"projectV2Item": b.items[at].node()}
}

func (s *Server) ownerNode(login string) object {
	kind := "Organization"
	if isPerson(login) {
		kind = "User"
	}
	return object{
		"__typename": kind, "login": login,
		"projectsV2": s.boardsWhere(func(b *Board) bool { return strings.EqualFold(b.owner, login) }),
		"projectV2": func(args arguments) any {
			if b := s.board(fmt.Sprint(login, "/", decode[int](args["number"]))); b != nil {
				return b.node()
			}
			return objection{"NOT_FOUND", fmt.Sprintf("Could not resolve to a ProjectV2 with the number %v.", args["number"])}
		},
	}
}

func (s *Server) boardsWhere(keep func(*Board) bool) resolver {
	return func(args arguments) any {
		return connection(args, slices.DeleteFunc(slices.Clone(s.boards), func(b *Board) bool { return b.deleted || !keep(b) }), (*Board).node)
	}
}

func (r *Repo) node() object {
	return object{
		"__typename": "Repository", "nameWithOwner": r.name,
		"owner": func(arguments) any { return r.server.ownerNode(r.owner()) },
		// No board is linked to a repository.
		"projectsV2": r.server.boardsWhere(func(*Board) bool { return false }),
		"issueOrPullRequest": func(args arguments) any {
			if i := r.issue(decode[int64](args["number"])); i != nil && i.listed() {
				return r.cardNode(i)
			}
			return objection{"NOT_FOUND", fmt.Sprintf("Could not resolve to an issue or pull request with the number of %v.", args["number"])}
		},
	}
}

func actorNode(login string) object {
	if app, ok := strings.CutSuffix(login, "[bot]"); ok {
		return object{"__typename": "Bot", "login": app}
	}
	return object{"__typename": "User", "login": login}
}

func (r *Repo) cardNode(i *issue) object {
	o := object{
		"__typename": "Issue", "number": i.number, "title": i.title, "body": i.body, "url": r.web("issues", i.number),
		"closed": !i.closed.IsZero(), "createdAt": i.created, "author": actorNode(i.author), "repository": r.node(),
		"authorAssociation": cmp.Or(i.association, r.association(i.author)),
		"assignees":         func(args arguments) any { return connection(args, i.assignees, actorNode) },
		"projectItems": func(args arguments) any {
			var items []*item
			for _, b := range r.server.boards {
				if it := b.itemOf(i); it != nil && !b.deleted {
					items = append(items, it)
				}
			}
			return connection(args, items, (*item).node)
		},
	}
	if p := i.pull; p != nil {
		o.with(object{
			"__typename": "PullRequest", "url": r.web("pull", i.number),
			"headRefName": p.head, "baseRefName": p.base, "isCrossRepository": p.fork, "merged": !p.merged.IsZero(),
		})
	}
	return o
}

func (b *Board) node() object {
	owners := "orgs"
	if isPerson(b.owner) {
		owners = "users"
	}
	return object{
		"__typename": "ProjectV2", "id": nodeID("PVT", b.id), "number": b.number, "title": b.title, "closed": false, "updatedAt": b.updated,
		"url": join(webURL, []any{owners, b.owner, "projects", b.number}), "owner": b.server.ownerNode(b.owner),
		"items": func(args arguments) any { return connection(args, b.filter(fmt.Sprint(args["query"])), (*item).node) },
		"field": func(args arguments) any {
			if args["name"] != "Status" {
				return nil
			}
			return object{
				"__typename": "ProjectV2SingleSelectField", "id": nodeID("PVTSSF", b.id),
				"options": renderAll(b.statuses, func(s status) object { return object{"id": s.id, "name": s.name} }),
			}
		},
	}
}

var itemFilter = regexp.MustCompile(`^(?:repo:(\S+))? ?(?:status:"([^"]+)")?$`)

func (b *Board) filter(query string) []*item {
	match := itemFilter.FindStringSubmatch(query)
	if match == nil {
		panic("the filter " + query + " is not served")
	}
	return slices.DeleteFunc(slices.Clone(b.items), func(it *item) bool {
		indexed := it.status
		if b.server.now().Sub(it.moved) < b.lag {
			indexed = it.before
		}
		return !it.issue.listed() || match[1] != "" && !strings.EqualFold(match[1], it.repo.name) ||
			match[2] != "" && !strings.EqualFold(match[2], b.statusName(indexed))
	})
}

func (it *item) node() object {
	return object{
		"__typename": "ProjectV2Item", "id": nodeID("PVTI", it.id), "project": it.board.node(), "content": it.repo.cardNode(it.issue),
		"fieldValueByName": func(args arguments) any {
			name := it.board.statusName(it.status)
			if args["name"] != "Status" || name == "" {
				return nil
			}
			return object{"__typename": "ProjectV2ItemFieldSingleSelectValue", "optionId": it.status, "name": name, "updatedAt": it.moved}
		},
	}
}
