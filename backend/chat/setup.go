// Package chat holds what Switchboard keeps of Slack, and the pure rules for reading and writing Slack's text.
// No record here has a token in it, and no text that goes through it can ping anybody.
package chat

import (
	_ "embed"
	"net"
	"net/url"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/op"
)

// Manifest makes the Slack app, with the scopes and events that Switchboard needs.
//
//go:embed manifest.json
var Manifest string

// State is how the connection to Slack stands.
type State string

// The states.
const (
	Off        State = "off"     // it is not set up
	Stopped    State = "stopped" // no engine runs
	Connecting State = "connecting"
	Connected  State = "connected"
	Failed     State = "failed" // it needs the user
)

// Values lists every state.
func (State) Values() []State { return []State{Off, Stopped, Connecting, Connected, Failed} }

// Setup is the connection to one workspace. The zero value is none.
type Setup struct {
	// ID is new with every pair of tokens, and names them in the keyring.
	ID      string `json:"id"`
	State   State  `json:"state"`
	Problem string `json:"problem,omitzero"`
	Address string `json:"address,omitzero"`
	// BotVariable and AppVariable name the environment variables of the tokens that are not in the keyring.
	BotVariable string `json:"botVariable,omitzero"`
	AppVariable string `json:"appVariable,omitzero"`
	Identity
	Owner  string   `json:"owner"`
	People []Person `json:"people"`
	// Notify is the channel or the member that notifications also go to, if there is one.
	Notify string `json:"notify,omitzero"`
}

// Identity is who Slack takes the bot token for.
type Identity struct {
	TeamID  string `json:"teamId"`
	Team    string `json:"team"`
	BotID   string `json:"botId"`
	BotName string `json:"botName"`
}

// Person is somebody who is heard.
type Person struct {
	ID string `json:"id"`
	// Name is the user's own note of who this is.
	Name   string     `json:"name,omitzero"`
	Grants []op.Grant `json:"grants"`
}

// Person finds somebody among those who are heard.
func (s Setup) Person(id string) (Person, bool) {
	if i := slices.IndexFunc(s.People, func(p Person) bool { return p.ID == id }); i >= 0 {
		return s.People[i], true
	}
	return Person{ID: id}, false
}

// Put adds a person or replaces them. The owner can always answer.
func (s *Setup) Put(p Person) {
	if p.ID == s.Owner {
		p.Grants = append(slices.Clone(p.Grants), op.Answer)
	}
	p.Grants = op.Among(p.Grants, op.Chat.Grants())
	if i := slices.IndexFunc(s.People, func(there Person) bool { return there.ID == p.ID }); i >= 0 {
		s.People[i] = p
	} else {
		s.People = append(s.People, p)
	}
}

// Remove stops hearing a person, and notifying them.
func (s *Setup) Remove(id string) {
	s.People = slices.DeleteFunc(s.People, func(p Person) bool { return p.ID == id })
	if s.Notify == id {
		s.Notify = ""
	}
}

// SetOwner gives a new owner every grant but repo:write. The one before is no longer heard.
func (s *Setup) SetOwner(id string) {
	if id == s.Owner {
		return
	}
	s.Remove(s.Owner)
	s.Owner = id
	p, _ := s.Person(id)
	p.Grants = append(p.Grants, op.Read, op.Propose, op.Start, op.ConfigWrite)
	s.Put(p)
}

// cleanID returns an id that begins with one of the letters, or nothing.
func cleanID(text, letters string) string {
	id := strings.TrimPrefix(strings.TrimSpace(text), "slack:")
	if len(id) < 3 || len(id) > 40 || !strings.Contains(letters, id[:1]) || strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != "" {
		return ""
	}
	return id
}

// MemberID refuses what is not a member's id.
func MemberID(field, text string) (string, error) {
	if id := cleanID(text, "UW"); id != "" {
		return id, nil
	}
	return "", fault.Field(field, "That is not a Slack member ID, which looks like U0123ABCD. In Slack, open the person's profile, then ⋮ › Copy member ID.")
}

// Destination reads where notifications go: nowhere, to the owner or to a channel.
func (s Setup) Destination(text string) (string, error) {
	switch id := cleanID(text, "CG"); {
	case text == "off":
		return "", nil
	case text == "owner":
		return s.Owner, nil
	case id != "":
		return id, nil
	}
	return "", fault.Field("to", "Notifications can go to off, owner or a channel's ID, which looks like C0123ABCD and is under the channel's details.")
}

// CleanAddress refuses an address of the Web API to which tokens would travel in the clear. Empty is Slack's own.
func CleanAddress(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.User != nil || strings.ContainsAny(text, "?#") ||
		u.Scheme != "https" && (u.Scheme != "http" || !net.ParseIP(u.Hostname()).IsLoopback()) {
		return "", fault.Field("address", "The API's address must be https, or http on 127.0.0.1, with no login or query. Leave it out for https://slack.com/api/.")
	}
	return strings.TrimSuffix(text, "/") + "/", nil
}
