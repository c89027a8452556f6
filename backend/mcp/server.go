// Package mcp is Switchboard as a client of MCP servers. It owns a server's record and its one connection, which is
// made on demand and let go when idle. Nothing runs or is called before it is approved, and no text that leaves the
// package has one of the server's secrets in it.
package mcp

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"switchboard/backend/stamp"
)

// Definition says how to reach a server: by Command or by URL. In both, and in each Variable, ${NAME} and
// ${NAME:-fallback} stand for one of Env or for a variable of the engine's environment.
type Definition struct {
	Name string `json:"name"`
	// Command is a program and its arguments, and Dir the folder that it runs in, if not the user's home.
	Command []string   `json:"command" gorm:"serializer:json"`
	Dir     string     `json:"dir,omitzero"`
	URL     string     `json:"url,omitzero"`
	Env     []Variable `json:"env" gorm:"serializer:json"`
	Headers []Variable `json:"headers" gorm:"serializer:json"`
	// SSE is for an address that speaks the HTTP+SSE transport of 2024.
	SSE bool `json:"sse,omitzero"`
	// ClientID and CallbackPort are for signing in where the client has to be registered beforehand.
	ClientID     string `json:"clientId,omitzero"`
	CallbackPort int    `json:"callbackPort,omitzero"`
}

// Variable is a header or an environment variable.
type Variable struct {
	Name string `json:"name"`
	// Value is never stored or returned for a secret. Saving a secret without one keeps what the keyring has.
	Value  string `json:"value"`
	Secret bool   `json:"secret,omitzero"`
}

// Server is the record of a server. It holds no secret.
type Server struct {
	ID string `json:"id"`
	Definition
	// Approved is false until the user has seen a definition that someone else supplied.
	Approved bool `json:"approved"`
	// SignedIn is true while the keyring has an OAuth token for URL.
	SignedIn  bool       `json:"signedIn"`
	CreatedAt stamp.Time `json:"createdAt"`
}

// Digest names exactly this definition.
func (d Definition) Digest() string {
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%q %q %q %q %t %q %d", d.Name, d.Command, d.Dir, d.URL, d.SSE, d.ClientID, d.CallbackPort)
	for kind, v := range d.variables() {
		_, _ = fmt.Fprintf(sum, " %s %q %q %t", kind, v.Name, v.Value, v.Secret)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:16])
}

// Target is the address, or the command on one line with quotes around each word that is not plain.
func (d Definition) Target() string {
	words := make([]string, len(d.Command))
	for i, word := range d.Command {
		words[i] = word
		if quoted := strconv.Quote(word); word == "" || len(quoted) != len(word)+2 || strings.ContainsAny(word, " '") {
			words[i] = quoted
		}
	}
	return d.URL + strings.Join(words, " ")
}

// Outline is the definition without what could be a secret: values, arguments, and all of an address but its host.
func (d Definition) Outline() Definition {
	d.Command, d.Env, d.Headers = d.Command[:min(len(d.Command), 1)], slices.Clone(d.Env), slices.Clone(d.Headers)
	for _, v := range d.variables() {
		v.Value = ""
	}
	address, err := url.Parse(d.URL)
	if d.URL = ""; err == nil && address.Host != "" {
		d.URL = address.Scheme + "://" + address.Host
	}
	return d
}

// State is how a server's connection stands.
type State string

// The states.
const (
	Unapproved  State = "unapproved"
	Idle        State = "idle" // nothing needs it now
	Connecting  State = "connecting"
	Connected   State = "connected"
	NeedsSignIn State = "needs-sign-in"
	Failed      State = "failed"
)

// Values lists every state.
func (State) Values() []State {
	return []State{Unapproved, Idle, Connecting, Connected, NeedsSignIn, Failed}
}

// Status is what is known of a server's connection. None of it is stored.
type Status struct {
	State State `json:"state"`
	// Mode is "push" or "polling", or empty while there is no connection.
	Mode string `json:"mode"`
	// Problem is why the last connection ended or could not be made.
	Problem string `json:"problem"`
	// Protocol is the revision that was agreed.
	Protocol string `json:"protocol"`
	// Stderr is the end of what its program has printed.
	Stderr string `json:"stderr"`
}
