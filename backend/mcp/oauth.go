package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"switchboard/backend/fault"
)

// signInLimit is how long the browser has.
const signInLimit = 10 * time.Minute

type signedOutError struct{ error }

func (e signedOutError) Unwrap() error { return e.error }

func signedOut(s Server) error {
	return signedOutError{fault.New(fault.NeedsUser, "%s wants you to sign in. Do that in Settings or with `switchboard server login %[1]s`, or check its headers.", s.Name)}
}

// grant is what the keyring has of a sign-in.
type grant struct {
	Config oauth2.Config
	Token  *oauth2.Token
}

func (g grant) keep(ctx context.Context, s Server) error {
	text, err := json.Marshal(g)
	return cmp.Or(err, s.Keep(ctx, Secrets{tokenName: string(text)}))
}

// tokens gives a connection its access token, and keeps each new one.
type tokens struct {
	server Server
	hide   *hider

	mu sync.Mutex // held during a refresh, since a refresh token may be good for one use
	grant
}

func loadTokens(ctx context.Context, s Server, hide *hider) (*tokens, error) {
	t := &tokens{server: s, hide: hide}
	text, err := s.keyring().Get(ctx, tokenName)
	if err == nil && (json.Unmarshal([]byte(text), &t.grant) != nil || t.Token == nil) {
		err = signedOut(s)
	}
	return t, err
}

// get returns a token that has not expired and is not the refused one.
func (t *tokens) get(ctx context.Context, refused string) (string, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.Token.Valid() || t.Token.AccessToken == refused {
		if t.Token.RefreshToken == "" {
			return "", signedOut(t.server)
		}
		// A connection that has ended must not spend the refresh token, or put back one that was forgotten.
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		// A refresh that is cut short would lose the new refresh token.
		ctx := context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, &http.Client{Timeout: answerLimit, CheckRedirect: sameOrigin})
		fresh, err := t.Config.TokenSource(ctx, &oauth2.Token{RefreshToken: t.Token.RefreshToken}).Token()
		if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok && answer.Response.StatusCode <= http.StatusForbidden {
			return "", signedOut(t.server)
		}
		if err != nil {
			return "", fault.New(fault.Offline, "The sign-in to %s could not be renewed, because its sign-in service did not answer. Check the network.", t.server.Name)
		}
		t.Token = fresh
		if err := t.keep(ctx, t.server); err != nil {
			return "", err
		}
	}
	t.hide.add(t.Token.AccessToken)
	return t.Token.AccessToken, nil
}

// signIn is one visit to the browser.
type signIn struct {
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

// SignIn begins to sign in to a server, in place of any earlier try, and returns the page for the user to open.
// signedIn is called once the keyring has the token.
func (h *Hub) SignIn(ctx context.Context, name string, signedIn func(Server) error) (string, error) {
	s, err := h.approved(name)
	if err != nil {
		return "", err
	}
	if s.URL == "" {
		return "", fault.New(fault.Invalid, "%s is a program, which has no sign-in. Give it its token as an environment variable.", s.Name)
	}
	// This finds a missing keyring before the user has gone through the browser for nothing.
	if _, err := s.keyring().Get(ctx, tokenName); err != nil {
		return "", err
	}
	flow, cancel := context.WithTimeout(context.WithoutCancel(ctx), signInLimit)
	this, pages := &signIn{cancel: cancel, done: make(chan struct{})}, make(chan string, 1)
	h.mu.Lock()
	l := h.link(s.ID)
	earlier := l.signIn
	l.signIn = this
	h.running.Go(func() {
		defer close(this.done)
		defer cancel()
		if earlier != nil {
			earlier.cancel()
			<-earlier.done
		}
		if err := authorize(flow, s, &l.hide, pages); err != nil {
			this.err = fault.New(fault.NeedsUser, "Signing in to %s failed: %.*s. Try again.", s.Name, longestSaying, strings.TrimSuffix(l.hide.in(err.Error()), "."))
			return
		}
		this.err = signedIn(s)
	})
	h.mu.Unlock()
	select {
	case page := <-pages:
		return page, nil
	case <-this.done:
		return "", this.err
	case <-ctx.Done():
		cancel()
		return "", ctx.Err()
	}
}

// AwaitSignIn returns once the newest SignIn to a server has ended.
func (h *Hub) AwaitSignIn(ctx context.Context, s Server) error {
	h.mu.Lock()
	this := h.link(s.ID).signIn
	h.mu.Unlock()
	if this == nil {
		return fault.New(fault.Conflict, "No sign-in to %s has begun. Begin one first.", s.Name)
	}
	select {
	case <-this.done:
		return this.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func authorize(ctx context.Context, s Server, hide *hider, pages chan<- string) error {
	d, err := s.resolve(ctx, hide)
	if err != nil {
		return err
	}
	back, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", d.CallbackPort))
	if err != nil {
		return err
	}
	defer back.Close()
	var got grant
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: fmt.Sprintf("http://%s/callback", back.Addr()), RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		Client: &http.Client{Timeout: answerLimit},
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			return fetchCode(ctx, back, args.URL, pages)
		},
		NewTokenSource: func(_ context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			got = grant{*config, token}
			return oauth2.StaticTokenSource(token), nil
		},
	}
	if d.ClientID != "" {
		config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: d.ClientID}
	} else {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "Switchboard", RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
	}
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return err
	}
	// The refusal of any request says where to sign in.
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, d.URL, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
	if err != nil {
		return err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	resp, err := config.Client.Do(req) //nolint:bodyclose // Authorize closes it
	if err != nil {
		return err
	}
	if err := handler.Authorize(ctx, req, resp); err != nil || got.Token == nil {
		return cmp.Or(err, errors.New("the server refuses without offering a sign-in"))
	}
	return got.keep(ctx, s)
}

// fetchCode hands over the page and waits for the browser to come back from it.
func fetchCode(ctx context.Context, back net.Listener, page string, pages chan<- string) (*auth.AuthorizationResult, error) {
	address, err := url.Parse(page)
	if err != nil || checkURL(page) != nil {
		return nil, errors.New("its sign-in page is not a web address")
	}
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: answerLimit, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != address.Query().Get("state") {
			http.Error(w, "This is not the sign-in that Switchboard waits for.", http.StatusBadRequest)
			return
		}
		const text = "You can close this page and go back to Switchboard.\n"
		w.Header().Set("Content-Length", fmt.Sprint(len(text)))
		_, _ = fmt.Fprint(w, text)
		_ = http.NewResponseController(w).Flush()
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(back) }()
	defer server.Close()
	pages <- page
	select {
	case answer := <-answers:
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("it was refused (%q)", answer.Get("error"))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case <-ctx.Done():
		return nil, errors.New("the browser did not come back")
	}
}
