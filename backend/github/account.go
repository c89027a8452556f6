package github

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/cli/go-gh/v2/pkg/config"

	"switchboard/backend/fault"
	"switchboard/backend/proc"
)

const tokenTimeout = 10 * time.Second

// account is what lasts as long as one token does.
type account struct {
	http *http.Client
	// variable is the environment variable that the token came from, if any.
	variable string
	login    atomic.Pointer[string]
}

// KnownViewer is Viewer without a request. It is empty until Viewer has asked.
func (c *Client) KnownViewer() string {
	if account := c.account.Load(); account != nil {
		if login := account.login.Load(); login != nil {
			return *login
		}
	}
	return ""
}

// Viewer returns the login that gh is signed in with. It asks once for each token.
func (c *Client) Viewer(ctx context.Context) (string, error) {
	if login := c.KnownViewer(); login != "" {
		return login, nil
	}
	var user struct{ Login string }
	if _, err := c.Get(ctx, "user", "", &user); err != nil {
		return "", err
	}
	if account := c.account.Load(); account != nil {
		account.login.Store(&user.Login)
	}
	return user.Login, nil
}

func (c *Client) signIn(ctx context.Context) (*account, error) {
	if err := c.signingIn.enter(ctx); err != nil {
		return nil, err
	}
	defer c.signingIn.leave()
	if current := c.account.Load(); current != nil {
		return current, nil
	}
	token, variable, err := c.token(ctx)
	if err != nil {
		return nil, err
	}
	client, err := api.NewHTTPClient(api.ClientOptions{
		Host:          c.host,
		AuthToken:     token,
		Transport:     c.anonymous.Transport,
		CheckRedirect: c.checkRedirect,
		Headers:       map[string]string{"Accept": "application/vnd.github+json", "User-Agent": "Switchboard"},
		// GH_DEBUG would copy private issues and logs to stderr.
		LogIgnoreEnv: true,
	})
	if err != nil {
		return nil, fault.New(fault.NeedsUser, "gh’s settings cannot be used (%v). Correct them with `gh config`.", err)
	}
	fresh := &account{http: client, variable: variable}
	c.account.Store(fresh)
	return fresh, nil
}

// token looks where gh does. It runs gh itself because go-gh would do so with no timeout, lose the
// error, and pass a flag that older versions reject.
func (c *Client) token(ctx context.Context) (token, variable string, err error) {
	rereadSettings()
	if token, origin := auth.TokenFromEnvOrConfig(c.host); token != "" {
		if strings.HasSuffix(origin, "_TOKEN") {
			variable = origin
		}
		return strings.TrimSpace(token), variable, nil
	}
	program, err := exec.LookPath(cmp.Or(os.Getenv("GH_PATH"), "gh"))
	if err != nil {
		return "", "", fault.New(fault.NeedsUser, "gh, the GitHub CLI, was not found. Install it from https://cli.github.com, then run `%s`.", c.gh("login"))
	}
	limited, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	cmd := proc.Command(limited, program, "auth", "token", "--hostname", c.host)
	out, err := cmd.Output()
	token = strings.TrimSpace(string(out))
	_, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", "", ctx.Err()
	case limited.Err() != nil:
		return "", "", fault.New(fault.Unavailable, "gh did not hand over its token in time. Unlock your keychain, then check `%s`.", c.gh("status"))
	case err != nil && !ran:
		return "", "", fault.New(fault.NeedsUser, "gh cannot be started (%v). Install it again from https://cli.github.com.", err)
	case err != nil || token == "":
		return "", "", c.signedOut()
	}
	return token, "", nil
}

// rereadSettings picks up a sign-in made since go-gh cached gh's files. Files that cannot be read leave
// the last good copy.
func rereadSettings() { _ = config.Reload(nil) }
