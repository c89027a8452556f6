package github

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"switchboard/backend/fault"
)

// unstatedPause is how long to keep quiet when GitHub says to slow down but not for how long.
const unstatedPause = time.Hour

// refusal is a fault that remembers the status which caused it.
type refusal struct {
	status int
	error
}

func (r refusal) Unwrap() error { return r.error }

// Refused reports whether GitHub answered with one of the statuses. A rate limit is not a refusal.
func Refused(err error, statuses ...int) bool {
	r, ok := errors.AsType[refusal](err)
	return ok && slices.Contains(statuses, r.status)
}

// Gone reports whether the thing asked for does not exist, or not for this account.
func Gone(err error) bool { return Refused(err, http.StatusNotFound, http.StatusGone) }

// explain turns what is not yet a fault, which is a failure of the network, into one.
func (c *Client) explain(ctx context.Context, err error) error {
	if _, explained := errors.AsType[*fault.Error](err); explained || err == nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Offline, "%s did not answer in time. Check your connection.", c.host)
	}
	// The address of a log carries a signature, so it stays out of the message.
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fault.New(fault.Offline, "%s cannot be reached (%v). Check your connection.", c.host, err)
}

func (c *Client) refused(resp *http.Response, target *url.URL, account *account) error {
	said := complaint(resp)
	if wait, limited := c.limitWait(resp, said); limited {
		return c.paused(c.meter.pause(c.clock.Now().Add(wait)))
	}
	because := func(kind fault.Kind, format string, args ...any) error {
		return refusal{resp.StatusCode, fault.New(kind, format, args...)}
	}
	subject := c.subject(target)
	switch status := resp.StatusCode; {
	case status == http.StatusUnauthorized && account.variable != "":
		return because(fault.NeedsUser, "%s does not accept the token in %s. Replace it, or unset it and run `%s`.", c.host, account.variable, c.gh("login"))
	case status == http.StatusUnauthorized:
		return refusal{status, c.signedOut()}
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		return because(fault.Unavailable, "%s is having trouble (%s). Try again in a minute.", c.host, resp.Status)
	case resp.Header.Get("X-GitHub-SSO") != "":
		return because(fault.NeedsUser, "%s needs single sign-on. Run `%s` and authorise its organisation.", subject, c.gh("refresh"))
	case status == http.StatusNotFound:
		return because(fault.NeedsUser, "%s was not found, or gh’s account has no access to it. Check the git remote and `%s`.", subject, c.gh("status"))
	case status == http.StatusUnprocessableEntity:
		return because(fault.Invalid, "%s did not accept the request: %s.", c.host, said)
	}
	return because(fault.NeedsUser, "gh’s account has no access to %s (%s). Ask for access, or run `%s` with another account.", subject, said, c.gh("login"))
}

// limitWait tells a rate limit from a lack of access. Both can be a 403.
func (c *Client) limitWait(resp *http.Response, said string) (wait time.Duration, limited bool) {
	if resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	spent := resp.Header.Get("X-RateLimit-Remaining") == "0"
	switch {
	case resp.Header.Get("Retry-After") != "":
		if wait = time.Duration(number(resp.Header, "Retry-After")) * time.Second; wait > 0 {
			return wait, true
		}
		return time.Minute, true
	case spent && number(resp.Header, "X-RateLimit-Reset") > 0:
		return max(c.untilReset(resp), time.Second), true
	}
	return unstatedPause, spent || resp.StatusCode == http.StatusTooManyRequests || strings.Contains(strings.ToLower(said), "rate limit")
}

func (c *Client) paused(until time.Time) error {
	return fault.New(fault.RateLimited, "%s asked Switchboard to slow down. It carries on at %s.", c.host, until.Local().Format("15:04"))
}

func (c *Client) signedOut() error {
	return fault.New(fault.NeedsUser, "gh is signed out of %s. Run `%s`.", c.host, c.gh("login"))
}

func (c *Client) gh(authCommand string) string {
	if c.host == publicHost {
		return "gh auth " + authCommand
	}
	return "gh auth " + authCommand + " --hostname " + c.host
}

// subject names the repository that a request was about, or else the host.
func (c *Client) subject(target *url.URL) string {
	if parts := strings.Split(strings.TrimPrefix(target.Path, c.api.Path), "/"); len(parts) >= 3 && parts[0] == "repos" {
		return parts[1] + "/" + parts[2]
	}
	return c.host
}

// complaint is GitHub's own words for an error, on one line.
func complaint(resp *http.Response) string {
	var body struct {
		Message string
		Errors  []struct{ Message, Field, Code string }
	}
	// A proxy's error page, or errors in another shape, leave whatever could be read.
	_ = json.NewDecoder(io.LimitReader(resp.Body, 16<<10)).Decode(&body)
	if body.Message == "" {
		return resp.Status
	}
	said := []string{body.Message}
	for _, detail := range body.Errors {
		if detail.Message == "" {
			detail.Message = detail.Field + " " + detail.Code
		}
		said = append(said, detail.Message)
	}
	return strings.TrimRight(strings.Join(strings.Fields(strings.Join(said, "; ")), " "), ".;")
}
