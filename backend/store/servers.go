package store

import (
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/mcp"
	"switchboard/backend/stamp"
)

var servers = table{name: "servers", noun: "server", label: "name", command: "server list"}

// Servers lists the MCP servers by name.
func (q Queries) Servers() ([]mcp.Server, error) { return all[mcp.Server](q.db.Order("name")) }

// ServerNamed finds a server by its whole name, which is how triggers refer to one.
func (q Queries) ServerNamed(name string) (mcp.Server, error) {
	s, ok, err := first[mcp.Server](q.db.Where("name = ?", name))
	if err == nil && !ok {
		err = fault.New(fault.NotFound, "There is no MCP server %q. Add it in Settings or with `switchboard server add`; `switchboard server list` shows those that there are.", name)
	}
	return s, err
}

// Server finds a server by name, id or the start of its id.
func (q Queries) Server(ref string) (mcp.Server, error) {
	if s, err := q.ServerNamed(ref); !fault.Is(err, fault.NotFound) {
		return s, err
	}
	id, err := q.resolve(servers, ref, "TRUE")
	if err != nil {
		return mcp.Server{}, err
	}
	s, _, err := first[mcp.Server](q.db.Where("id = ?", id))
	return s, err
}

// SaveServer adds or changes a server.
func (tx *Tx) SaveServer(s mcp.Server) error {
	tx.Touch(feed.Servers, s.ID)
	return tx.db.Save(&s).Error
}

// ImportServer adds a server that came from elsewhere, or gives its definition to the one of that name. Any secret in it
// is dropped, and unless nothing changes the server awaits approval.
func (tx *Tx) ImportServer(d mcp.Definition) (mcp.Server, error) {
	d, _, err := d.Clean()
	if err != nil {
		return mcp.Server{}, err
	}
	s, err := tx.ServerNamed(d.Name)
	switch {
	case fault.Is(err, fault.NotFound):
		s = mcp.Server{ID: NewID(), CreatedAt: tx.Now}
	case err != nil || s.Digest() == d.Digest():
		return s, err
	}
	s.Definition, s.Approved, s.SignedIn = d, false, s.SignedIn && s.URL == d.URL
	return s, tx.SaveServer(s)
}

// DeleteServer deletes a server.
func (tx *Tx) DeleteServer(s mcp.Server) error {
	tx.Touch(feed.Servers, s.ID)
	return tx.db.Delete(&s).Error
}

// ServerUsers names the triggers that use a server: as their source, in an Only if or in a step.
func (q Queries) ServerUsers(name string) (names []string, err error) {
	err = q.db.Raw(`SELECT name FROM triggers WHERE deleted_at = 0 AND EXISTS (
		SELECT 1 FROM json_tree(json_array(json(filter), json(NULLIF(steps, '')), json(NULLIF(only_if, ''))))
		WHERE key = 'server' AND atom = ? COLLATE NOCASE) ORDER BY seq`, name).Scan(&names).Error
	return names, err
}

// ServerListener is a trigger whose source is a server.
type ServerListener struct {
	ID, Server string
	Paused     bool
	// LastEvent is when it last had an event.
	LastEvent stamp.Time
}

// ServerListeners lists every such trigger.
func (q Queries) ServerListeners() ([]ServerListener, error) {
	return all[ServerListener](q.db.Table("triggers").Where("deleted_at = 0 AND filter ->> 'kind' = 'mcp'").
		Select(`id, paused, filter ->> '$.mcp.server' AS server,
			COALESCE((SELECT at FROM events WHERE trigger_id = triggers.id ORDER BY seq DESC LIMIT 1), 0) AS last_event`))
}
