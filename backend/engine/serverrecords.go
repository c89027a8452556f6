package engine

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/mcp"
	"switchboard/backend/op"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
)

// ServerDetail is an MCP server and how it stands.
type ServerDetail struct {
	mcp.Server
	mcp.Status
	// Target is its command or address, and Digest is what approves exactly this definition.
	Target string `json:"target"`
	Digest string `json:"digest"`
	// Listeners counts the triggers that are on and have it as their source.
	Listeners int `json:"listeners"`
	// LastEvent is null until one of its triggers has had an event.
	LastEvent *stamp.Time `json:"lastEvent"`
}

func (e *Engine) describeServers(ctx context.Context, servers ...mcp.Server) ([]ServerDetail, error) {
	triggers, err := e.store.ServerListeners()
	details := make([]ServerDetail, len(servers))
	for i, s := range servers {
		d := ServerDetail{Server: s, Status: e.servers.Status(s), Target: s.Target(), Digest: s.Digest()}
		if !op.May(ctx, op.Manage) {
			// A definition may hold secrets that Switchboard does not know, and a program may print them.
			d.Definition = s.Outline()
			d.Target, d.Digest, d.Stderr = d.Definition.Target(), "", ""
		}
		for _, t := range triggers {
			if !strings.EqualFold(t.Server, s.Name) {
				continue
			}
			if !t.Paused {
				d.Listeners++
			}
			if t.LastEvent > *cmp.Or(d.LastEvent, new(stamp.Time)) {
				d.LastEvent = &t.LastEvent
			}
		}
		details[i] = d
	}
	return details, err
}

// Servers lists the MCP servers.
func (e *Engine) Servers(ctx context.Context, _ None) ([]ServerDetail, error) {
	servers, err := e.store.Servers()
	if err != nil {
		return nil, err
	}
	return e.describeServers(ctx, servers...)
}

// Server returns one MCP server.
func (e *Engine) Server(ctx context.Context, in Ref) (ServerDetail, error) {
	s, err := e.store.Server(in.ID)
	if err != nil {
		return ServerDetail{}, err
	}
	details, err := e.describeServers(ctx, s)
	return details[0], err
}

// AddServer adds a server. One from anyone but the user awaits approval, and has none of their secrets.
func (e *Engine) AddServer(ctx context.Context, in mcp.Definition) (ServerDetail, error) {
	d, secrets, err := in.Clean()
	if err != nil {
		return ServerDetail{}, err
	}
	return e.addServer(ctx, d, secrets, op.May(ctx, op.Manage))
}

func (e *Engine) addServer(ctx context.Context, d mcp.Definition, secrets mcp.Secrets, approved bool) (ServerDetail, error) {
	s := mcp.Server{ID: store.NewID(), Definition: d, Approved: approved}
	free := func(q store.Queries) error {
		_, err := q.ServerNamed(d.Name)
		if fault.Is(err, fault.NotFound) {
			return nil
		}
		return cmp.Or(err, fault.Field("name", "There is already a server %s. Pick another name, or edit that one.", d.Name))
	}
	err := free(e.store.Queries)
	if err == nil && approved {
		err = s.Keep(ctx, secrets)
	}
	if err == nil {
		err = e.store.Write(func(tx *store.Tx) error {
			if s.CreatedAt = tx.Now; free(tx.Queries) != nil {
				return free(tx.Queries)
			}
			return tx.SaveServer(s)
		})
	}
	if err != nil {
		return ServerDetail{}, err
	}
	return e.Server(ctx, Ref{s.ID})
}

// editServer stores a change to a server and ends its connection.
func (e *Engine) editServer(ctx context.Context, ref string, edit func(*mcp.Server) error) (ServerDetail, error) {
	var was mcp.Server
	s, err := write(e, func(tx *store.Tx) (s mcp.Server, err error) {
		if was, err = tx.Server(ref); err != nil {
			return s, err
		}
		s = was
		if err := edit(&s); err != nil {
			return s, err
		}
		return s, tx.SaveServer(s)
	})
	if err != nil {
		return ServerDetail{}, err
	}
	e.restartServer(s)
	e.forgetSecrets(ctx, was, s)
	return e.Server(ctx, Ref{s.ID})
}

func (e *Engine) restartServer(s mcp.Server) {
	e.servers.Drop(s.ID)
	e.store.Feed.Publish(feed.Change{Topic: feed.Servers, ID: s.ID})
}

// forgetSecrets does not let a keyring that has gone keep a server from being changed or removed.
func (e *Engine) forgetSecrets(ctx context.Context, was, now mcp.Server) {
	if err := was.Forget(ctx, now); err != nil {
		e.log.Warn("a server's old secrets stay in the keyring", "server", was.Name, "error", err)
	}
}

// UpdateServer is a server's new definition, under the same name.
type UpdateServer struct {
	ID         string         `json:"id"`
	Definition mcp.Definition `json:"definition"`
}

// UpdateServer changes a server. That does not approve it.
func (e *Engine) UpdateServer(ctx context.Context, in UpdateServer) (ServerDetail, error) {
	s, err := e.store.Server(in.ID)
	if err != nil {
		return ServerDetail{}, err
	}
	d, secrets, err := in.Definition.Clean()
	if err == nil && d.Name != s.Name {
		err = fault.Field("name", "Triggers know %s by its name, which cannot change. Add another server instead.", s.Name)
	}
	if err == nil {
		err = s.Keep(ctx, secrets)
	}
	if err != nil {
		return ServerDetail{}, err
	}
	return e.editServer(ctx, s.ID, func(s *mcp.Server) error {
		s.Definition, s.SignedIn = d, s.SignedIn && s.URL == d.URL
		return nil
	})
}

// ApproveServer has the digest of the definition that the user has seen.
type ApproveServer struct {
	ID     string `json:"id"`
	Digest string `json:"digest"`
}

// ApproveServer lets a server run.
func (e *Engine) ApproveServer(ctx context.Context, in ApproveServer) (ServerDetail, error) {
	return e.editServer(ctx, in.ID, func(s *mcp.Server) error {
		if s.Approved = true; s.Digest() != in.Digest {
			return fault.New(fault.Conflict, "%s has changed since you saw it. Look at it again.", s.Name)
		}
		return nil
	})
}

// RemoveServer removes a server that no trigger uses, and its secrets.
func (e *Engine) RemoveServer(ctx context.Context, in Ref) (mcp.Server, error) {
	s, err := write(e, func(tx *store.Tx) (mcp.Server, error) {
		s, err := tx.Server(in.ID)
		if err != nil {
			return s, err
		}
		if users, err := tx.ServerUsers(s.Name); err != nil || len(users) > 0 {
			return s, cmp.Or(err, fault.New(fault.Conflict, "%s is used by “%s”. Change or delete that first.", s.Name, strings.Join(users, "”, “")))
		}
		return s, tx.DeleteServer(s)
	})
	if err == nil {
		e.servers.Drop(s.ID)
		e.forgetSecrets(ctx, s, mcp.Server{})
	}
	return s, err
}

// ReconnectServer makes a new connection, and returns once that has worked or failed.
func (e *Engine) ReconnectServer(ctx context.Context, in Ref) (ServerDetail, error) {
	s, err := e.store.Server(in.ID)
	if err == nil {
		e.restartServer(s)
		err = e.servers.Connect(ctx, s.Name)
	}
	if err != nil {
		return ServerDetail{}, err
	}
	return e.Server(ctx, in)
}

// SignInPage is where the user signs in.
type SignInPage struct {
	URL string `json:"url"`
}

// SignInToServer begins a sign-in by OAuth.
func (e *Engine) SignInToServer(ctx context.Context, in Ref) (page SignInPage, err error) {
	s, err := e.store.Server(in.ID)
	if err != nil {
		return page, err
	}
	page.URL, err = e.servers.SignIn(ctx, s.Name, func(then mcp.Server) error {
		_, err := e.editServer(context.WithoutCancel(ctx), then.ID, func(s *mcp.Server) error {
			if s.SignedIn = true; s.URL != then.URL {
				return fault.New(fault.Conflict, "The address of %s changed meanwhile. Sign in again.", s.Name)
			}
			return nil
		})
		return err
	})
	return page, err
}

// AwaitServerSignIn returns when the browser has come back.
func (e *Engine) AwaitServerSignIn(ctx context.Context, in Ref) (ServerDetail, error) {
	s, err := e.store.Server(in.ID)
	if err == nil {
		err = e.servers.AwaitSignIn(ctx, s)
	}
	if err != nil {
		return ServerDetail{}, err
	}
	return e.Server(ctx, in)
}

// SignOutOfServer forgets a server's OAuth token.
func (e *Engine) SignOutOfServer(ctx context.Context, in Ref) (ServerDetail, error) {
	return e.editServer(ctx, in.ID, func(s *mcp.Server) error {
		s.SignedIn = false
		return nil
	})
}

// ServerOffers lists the servers that Claude Code has, in any profile or project, under a name that is still free here.
func (e *Engine) ServerOffers(context.Context, None) ([]mcp.Offer, error) {
	projects, err := e.store.AllProjects()
	profiles, err2 := e.store.Profiles()
	home, _ := os.UserHomeDir()
	configDirs, projectDirs := []string{cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home)}, []string{}
	for _, p := range profiles {
		configDirs = append(configDirs, p.Dir)
	}
	for _, p := range projects {
		projectDirs = append(projectDirs, p.Path)
	}
	configDirs = slices.DeleteFunc(configDirs, func(dir string) bool { return dir == "" })
	return slices.DeleteFunc(mcp.Offers(configDirs, projectDirs), func(o mcp.Offer) bool {
		_, err := e.store.ServerNamed(o.Name)
		return err == nil
	}), cmp.Or(err, err2)
}

// AdoptServer adds one of the offers, by its id or its name. A repository's awaits approval.
func (e *Engine) AdoptServer(ctx context.Context, in Ref) (ServerDetail, error) {
	offers, err := e.ServerOffers(ctx, None{})
	offers = slices.DeleteFunc(offers, func(o mcp.Offer) bool { return o.ID != in.ID && o.Name != in.ID })
	switch {
	case err != nil:
		return ServerDetail{}, err
	case len(offers) == 0:
		return ServerDetail{}, fault.New(fault.NotFound, "Claude Code has no server %q that is not here yet. `switchboard server offers` lists those that it has.", in.ID)
	case len(offers) > 1:
		return ServerDetail{}, fault.New(fault.Invalid, "Claude Code has more than one server %q. Use the id.", in.ID)
	}
	return e.addServer(ctx, offers[0].Definition, offers[0].Secrets, !offers[0].Shared)
}
