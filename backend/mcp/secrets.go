package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"switchboard/backend/fault"
	"switchboard/backend/secret"
)

const tokenName = "oauth"

func (s Server) keyring() secret.Keyring { return secret.Keyring("Switchboard MCP server " + s.ID) }

// secretNames lists what the keyring should have of the server.
func (s Server) secretNames() (names []string) {
	for kind, v := range s.variables() {
		if v.Secret {
			names = append(names, kind+" "+v.Name)
		}
	}
	if s.SignedIn {
		names = append(names, tokenName)
	}
	return names
}

// Keep puts secrets of the server in the keyring.
func (s Server) Keep(ctx context.Context, secrets Secrets) error {
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		if err := s.keyring().Set(ctx, name, secrets[name]); err != nil {
			_, what, _ := strings.Cut(name, " ")
			if strings.HasPrefix(what, liftedPrefix) {
				what = "A part of the command or address"
			}
			return fault.New(fault.NeedsUser, "%s is taken for a secret, so nothing was saved. %s In a shell, put single quotes around that.", what, err)
		}
	}
	return nil
}

// Forget takes out of the keyring the secrets that the server had and next, which it has become, has not.
func (s Server) Forget(ctx context.Context, next Server) error {
	for _, name := range s.secretNames() {
		if slices.Contains(next.secretNames(), name) {
			continue
		}
		if err := s.keyring().Delete(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// inherited are the variables that every program gets from the engine: what it takes to find programs, a home and certificates.
const inherited = "HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR " +
	"NODE_EXTRA_CA_CERTS SSL_CERT_DIR SSL_CERT_FILE " +
	"APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE"

// resolve returns the definition with its secrets and variables filled in, and tells hide of them.
func (s Server) resolve(ctx context.Context, hide *hider) (d Definition, err error) {
	d = s.Definition
	d.Command, d.Env, d.Headers = slices.Clone(d.Command), slices.Clone(d.Env), slices.Clone(d.Headers)
	own := map[string]string{}
	expand := func(text string) string {
		return reference().ReplaceAllStringFunc(text, func(found string) string {
			parts := reference().FindStringSubmatch(found)
			if value, ok := own[parts[1]]; ok {
				return value
			}
			value := os.Getenv(parts[1])
			if value == "" && parts[2] == "" {
				err = fault.New(fault.NeedsUser, "%s needs the environment variable %s, which is not set. Set it where Switchboard starts, and start Switchboard again.", s.Name, parts[1])
			}
			if !slices.Contains(strings.Fields(inherited), parts[1]) && (!filepath.IsAbs(value) || secretName().MatchString(parts[1])) {
				hide.add(value)
			}
			return cmp.Or(value, strings.TrimPrefix(parts[2], ":-"))
		})
	}
	for kind, v := range d.variables() {
		if v.Value = expand(v.Value); v.Secret {
			kept, err := s.keyring().Get(ctx, kind+" "+v.Name)
			if err != nil || kept == "" {
				return d, cmp.Or(err, fault.New(fault.NeedsUser, "The keyring does not have the secret %s of %s. Edit the server and enter it.", v.Name, s.Name))
			}
			v.Value = kept
			hide.add(kept)
		}
		if kind == "env" {
			own[v.Name] = v.Value
		}
	}
	for i, word := range d.Command {
		d.Command[i] = expand(word)
	}
	d.URL = expand(d.URL)
	return d, err
}

// hider takes a server's secrets out of what it says.
type hider struct {
	mu      sync.Mutex
	secrets []string // longest first
}

// shortestSecret spares values such as "true", which would be hidden everywhere.
const shortestSecret = 7

// add also takes the secret's words, such as the token after "Bearer", and its form in JSON.
func (h *hider) add(value string) {
	quoted, _ := json.Marshal(value)
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, form := range append(strings.Fields(value), value, string(quoted[1:len(quoted)-1])) {
		if len(form) >= shortestSecret && !slices.Contains(h.secrets, form) {
			h.secrets = append(h.secrets, form)
		}
	}
	slices.SortFunc(h.secrets, func(a, b string) int { return len(b) - len(a) })
}

func (h *hider) in(text string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, value := range h.secrets {
		text = strings.ReplaceAll(text, value, "[hidden]")
	}
	return text
}
