package store

import (
	"encoding/json"
	"errors"

	"switchboard/backend/defaults"
	"switchboard/backend/feed"
	"switchboard/backend/principal"
)

// ScopeName says whose defaults are meant: a principal's, a project's or a Slack channel's.
type ScopeName struct{ name, projectID string }

// Mine names a principal's own defaults. Automatic starts use the user's.
func Mine(who principal.Principal) ScopeName {
	if who == principal.Trigger {
		who = principal.User
	}
	return ScopeName{name: "me/" + string(who)}
}

// ProjectScope names a project's defaults.
func ProjectScope(id string) ScopeName { return ScopeName{id, id} }

// SlackScope names the defaults of a channel such as slack:C123.
func SlackScope(channel string) ScopeName { return ScopeName{name: channel} }

// Scope returns what is set in a scope, which may be nothing.
func (q Queries) Scope(of ScopeName) (scope defaults.Overrides, err error) {
	var values []string
	if err = q.db.Table("scopes").Where("name = ?", of.name).Pluck("value", &values).Error; err == nil && len(values) > 0 {
		err = json.Unmarshal([]byte(values[0]), &scope)
	}
	if err != nil || of.projectID == "" {
		return scope, err
	}
	p, err := q.Project(of.projectID)
	scope.Agent, scope.Model, scope.Effort = p.Defaults.Agent, p.Defaults.Model, p.Defaults.Effort
	return scope, err
}

// SaveScope replaces what is set in a scope.
func (tx *Tx) SaveScope(of ScopeName, scope defaults.Overrides) error {
	if of.projectID != "" {
		p, err := tx.Project(of.projectID)
		if err != nil {
			return err
		}
		p.Defaults.Agent, p.Defaults.Model, p.Defaults.Effort = scope.Agent, scope.Model, scope.Effort
		if err := tx.SaveProject(p); err != nil {
			return err
		}
		scope.Agent, scope.Model, scope.Effort = "", "", ""
	}
	value, err := json.Marshal(scope)
	tx.Touch(feed.Config, "")
	return errors.Join(err, tx.db.Exec("INSERT OR REPLACE INTO scopes VALUES (?, ?)", of.name, string(value)).Error)
}
