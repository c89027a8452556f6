package mcpserve

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// TokenPrefix begins every token that an Authority gives out.
const TokenPrefix = "made-up-oauth-"

// Authority guards a server with the SDK's bearer check, and is its authorisation server too. It registers clients,
// insists on PKCE, agrees at once on the user's behalf, and takes each code and refresh token once.
type Authority struct {
	mu        sync.Mutex
	redirects map[string]string     // by client
	codes     map[string]url.Values // the requests that they answer
	access    map[string]bool
	refresh   map[string]bool
}

// NewAuthority returns one that knows no client. Its Wrap is for Options.
func NewAuthority() *Authority {
	return &Authority{redirects: map[string]string{}, codes: map[string]url.Values{}, access: map[string]bool{}, refresh: map[string]bool{}}
}

// Revoke ends every access token, and if told to, every refresh token too.
func (a *Authority) Revoke(refreshToo bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if clear(a.access); refreshToo {
		clear(a.refresh)
	}
}

// Wrap puts the authority in front of a server.
func (a *Authority) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := "http://" + r.Host
		switch r.URL.Path {
		case "/mcp":
			auth.RequireBearerToken(a.verify, &auth.RequireBearerTokenOptions{ResourceMetadataURL: origin + "/resource"})(next).ServeHTTP(w, r)
		case "/resource":
			auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{Resource: origin + "/mcp", AuthorizationServers: []string{origin}}).ServeHTTP(w, r)
		case "/.well-known/oauth-authorization-server":
			answer(w, http.StatusOK, oauthex.AuthServerMeta{
				Issuer: origin, AuthorizationEndpoint: origin + "/authorize", TokenEndpoint: origin + "/token", RegistrationEndpoint: origin + "/register",
				ResponseTypesSupported: []string{"code"}, CodeChallengeMethodsSupported: []string{"S256"},
			})
		default:
			a.mu.Lock()
			defer a.mu.Unlock()
			a.grant(w, r, origin+"/mcp")
		}
	})
}

func (a *Authority) verify(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.access[token] {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{Expiration: time.Now().Add(time.Hour)}, nil
}

func (a *Authority) grant(w http.ResponseWriter, r *http.Request, resource string) {
	var client oauthex.ClientRegistrationMetadata
	asked := a.codes[r.FormValue("code")]
	switch path := r.URL.Path; {
	case path == "/register" && json.NewDecoder(r.Body).Decode(&client) == nil && len(client.RedirectURIs) == 1:
		id := rand.Text()
		a.redirects[id] = client.RedirectURIs[0]
		answer(w, http.StatusCreated, &oauthex.ClientRegistrationResponse{ClientID: id, ClientRegistrationMetadata: client})
	case path == "/authorize" && a.redirects[r.FormValue("client_id")] == r.FormValue("redirect_uri") && r.FormValue("resource") == resource:
		code := rand.Text()
		a.codes[code] = r.Form
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+url.Values{"code": {code}, "state": {r.FormValue("state")}}.Encode(), http.StatusFound)
	case path == "/token" && a.redirects[r.FormValue("client_id")] != "" &&
		(a.refresh[r.FormValue("refresh_token")] || asked.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier"))):
		delete(a.codes, r.FormValue("code"))
		delete(a.refresh, r.FormValue("refresh_token"))
		// Real ones can be longer than an entry in the keyrings of Windows and macOS.
		access, refresh := TokenPrefix+strings.Repeat(rand.Text(), 100), TokenPrefix+rand.Text()
		a.access[access], a.refresh[refresh] = true, true
		answer(w, http.StatusOK, oauth2.Token{AccessToken: access, RefreshToken: refresh, TokenType: "Bearer", ExpiresIn: 3600})
	default:
		answer(w, http.StatusBadRequest, map[string]string{"error": "invalid_grant"})
	}
}

func answer[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
