package backup

import (
	"cmp"
	"slices"
	"strings"

	"switchboard/backend/condition"
	"switchboard/backend/macro"
	"switchboard/backend/mcp"
	"switchboard/backend/trigger"
)

type serverEntry struct {
	Name         string          `json:"name"`
	Command      []string        `json:"command,omitempty"`
	Dir          string          `json:"dir,omitzero"`
	URL          string          `json:"url,omitzero"`
	Env          []variableEntry `json:"env,omitempty"`
	Headers      []variableEntry `json:"headers,omitempty"`
	SSE          bool            `json:"sse,omitzero"`
	ClientID     string          `json:"clientId,omitzero"`
	CallbackPort int             `json:"callbackPort,omitzero"`
}

// variableEntry has no value if it is a secret.
type variableEntry struct {
	Name   string `json:"name"`
	Value  string `json:"value,omitzero"`
	Secret bool   `json:"secret,omitzero"`
}

func serverOf(d mcp.Definition) serverEntry {
	entry := func(v mcp.Variable) variableEntry { return variableEntry(v) }
	return serverEntry{d.Name, d.Command, d.Dir, d.URL, each(d.Env, entry), each(d.Headers, entry), d.SSE, d.ClientID, d.CallbackPort}
}

// definition drops any secret that the file holds.
func (e serverEntry) definition() (mcp.Definition, error) {
	variable := func(v variableEntry) mcp.Variable { return mcp.Variable(v) }
	d, _, err := mcp.Definition{
		Name: e.Name, Command: e.Command, Dir: e.Dir, URL: e.URL, Env: each(e.Env, variable), Headers: each(e.Headers, variable),
		SSE: e.SSE, ClientID: e.ClientID, CallbackPort: e.CallbackPort,
	}.Clean()
	return d, err
}

// withoutSecrets hides the credentials that were typed where the keyring does not take them.
func (e serverEntry) withoutSecrets() serverEntry {
	variable := func(v variableEntry) variableEntry {
		v.Value = strings.TrimPrefix(hideVariable(v.Name+"="+v.Value), v.Name+"=")
		return v
	}
	e.Command, e.URL, e.Env, e.Headers = hideWords(e.Command), hideAddress(e.URL), each(e.Env, variable), each(e.Headers, variable)
	return e
}

// checkServers leaves each entry as it would be stored.
func (f File) checkServers() error {
	seen := names{}
	for i, entry := range f.doc.Servers {
		d, err := entry.definition()
		if err := cmp.Or(err, seen.add("name", &d.Name)); err != nil {
			return f.within(item("servers", i), err)
		}
		f.doc.Servers[i] = serverOf(d)
	}
	return nil
}

func (p *planner) planServers() error {
	for _, own := range p.here.Servers {
		p.servers[key(own.Name)] = own.Definition
	}
	if !p.has(Servers) {
		return nil
	}
	for _, entry := range p.doc.Servers {
		was, known := p.servers[key(entry.Name)]
		entry.Name = cmp.Or(was.Name, entry.Name)
		if was.Name = entry.Name; spell(serverOf(was).withoutSecrets()) == spell(entry) {
			entry = serverOf(was)
		}
		now, err := entry.definition()
		if err != nil {
			return err
		}
		change := Change{Action: action(known), Name: now.Name, Fields: differences(serverOf(was), entry), Note: "It runs only after you approve it in Settings."}
		secrets := slices.ContainsFunc(slices.Concat(now.Env, now.Headers), func(v mcp.Variable) bool { return v.Secret })
		if secrets && !known {
			change.Note += " Enter its secrets there too."
		}
		if !p.show(Servers, change) {
			continue
		}
		if known && secrets {
			p.warn("The server %s changes. Once you approve it, it gets the secrets that the keyring has for it.", now.Name)
		}
		p.servers[key(now.Name)], p.SaveServers = now, append(p.SaveServers, now)
	}
	return nil
}

// useServer spells a server's name as it is stored.
func (p *planner) useServer(field string, name *string) error {
	if *name == "" {
		return nil
	}
	found, ok := p.servers[key(*name)]
	if !ok {
		return p.text.Refuse(field, "There is no MCP server %q. Import the servers too, or add it first.", *name)
	}
	*name = found.Name
	return nil
}

func usesServer(d trigger.Draft, name string) bool {
	named := slices.Concat(each(d.Steps, func(s macro.Step) string { return s.Server }), each(d.OnlyIf, func(c condition.Condition) string { return c.Server }))
	return slices.Contains(named, name) || d.Filter.MCP != nil && d.Filter.MCP.Server == name
}

func (p *planner) dropServers() {
	drafts := slices.Concat(each(p.staying, func(t trigger.Trigger) trigger.Draft { return t.Draft }), each(p.SaveTriggers, func(t PlannedTrigger) trigger.Draft { return t.Draft }))
	for _, own := range p.here.Servers {
		switch {
		case !p.replaces(Servers) || slices.ContainsFunc(p.doc.Servers, func(e serverEntry) bool { return key(e.Name) == key(own.Name) }):
		case slices.ContainsFunc(drafts, func(d trigger.Draft) bool { return usesServer(d, own.Name) }):
			p.show(Servers, Change{Action: Kept, Name: own.Name, Note: "It is not in the file, but it is in use."})
		default:
			p.RemoveServers = append(p.RemoveServers, own)
			p.show(Servers, Change{Action: Removed, Name: own.Name, Note: "Its secrets leave the keyring."})
		}
	}
}
