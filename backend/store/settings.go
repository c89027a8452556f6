package store

import (
	"encoding/json"

	"switchboard/backend/config"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/session"
)

// Settings returns what the user has set, over the defaults.
func (q Queries) Settings() (config.Settings, error) {
	settings := config.Defaults()
	var values []string
	if err := q.db.Table("settings").Pluck("value", &values).Error; err != nil || len(values) == 0 {
		return settings, err
	}
	err := json.Unmarshal([]byte(values[0]), &settings)
	return settings, err
}

// SaveSettings replaces the settings.
func (tx *Tx) SaveSettings(settings config.Settings) error {
	value, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	tx.Touch(feed.Settings, "")
	return tx.db.Exec("INSERT OR REPLACE INTO settings VALUES (1, ?)", string(value)).Error
}

// Profiles lists the profiles by name.
func (q Queries) Profiles() ([]session.Profile, error) {
	return all[session.Profile](q.db.Order("name"))
}

// Profile finds a profile by name. The empty name is Claude's own default, which has no folder.
func (q Queries) Profile(name string) (session.Profile, error) {
	if name == "" {
		return session.Profile{}, nil
	}
	profile, ok, err := first[session.Profile](q.db.Where("name = ?", name))
	if err == nil && !ok {
		err = fault.Field("choices.profile", "There is no profile %q. Add it in Settings, or with `switchboard profile add`.", name)
	}
	return profile, err
}

// SaveProfile adds or changes a profile.
func (tx *Tx) SaveProfile(p session.Profile) error {
	tx.Touch(feed.Settings, "")
	return tx.db.Save(&p).Error
}

// RemoveProfile forgets a profile.
func (tx *Tx) RemoveProfile(p session.Profile) error {
	tx.Touch(feed.Settings, "")
	return tx.db.Delete(&p).Error
}

// ProfileUsers names some of the projects, triggers, macros and unfinished sessions that run with a profile.
func (q Queries) ProfileUsers(name string) (users []string, err error) {
	err = q.db.Raw(`SELECT name FROM projects WHERE defaults ->> 'profile' = ?
		UNION ALL SELECT name FROM triggers WHERE deleted_at = 0 AND (choices ->> 'profile' = ?
			OR EXISTS (SELECT 1 FROM json_each(NULLIF(steps, '')) WHERE value ->> '$.choices.profile' = ?))
		UNION ALL SELECT title FROM sessions WHERE state IN ? AND choices ->> 'profile' = ?
		LIMIT 5`, name, name, name, session.Live(), name).Scan(&users).Error
	return users, err
}
