package github

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/fault"
)

const (
	requestTimeout  = 30 * time.Second
	downloadTimeout = 2 * time.Minute
	pingTimeout     = 5 * time.Second
	maxAnswerBytes  = 64 << 20
	maxRedirects    = 5
)

// Client talks to one host as the account that gh is signed in with. It is safe for concurrent use.
// GitHub asks for requests one at a time, so there is one lane for polls and one for Urgent requests.
type Client struct {
	host      string
	api       *url.URL
	clock     clockwork.Clock
	anonymous *http.Client

	background, urgent lane
	signingIn          lane
	writing            lane
	wrote              atomic.Int64 // when the last write ended, in microseconds since the epoch
	account            atomic.Pointer[account]
	meter              meter
	repositories       sync.Map // owner/name → tagged
	archives           sync.Map // owner/name → *archive
}

// Answer describes a successful reply.
type Answer struct {
	// NotModified is true when the ETag still holds. Nothing was decoded, and no quota was used.
	NotModified bool
	ETag        string
	// Next is the address of the next page, or empty on the last.
	Next string
	// Moved is true when GitHub redirected the request, as it does after a rename.
	Moved bool
	// Asked and Answered are whole seconds on GitHub's clock. The data was read between them.
	Asked, Answered time.Time
	// PollInterval is the least pause that GitHub asks for before the same request.
	PollInterval time.Duration
}

// Get decodes the JSON at address, which is a path below the API's root or an Answer's Next.
// With an etag the request is conditional.
func (c *Client) Get(ctx context.Context, address, etag string, into any) (Answer, error) {
	return c.call(ctx, request{method: http.MethodGet, address: address, etag: etag}, into)
}

// GetAside is Get for a few extras that nothing may wait behind. It holds no lane.
func (c *Client) GetAside(ctx context.Context, address string, into any) error {
	_, err := c.callNow(ctx, request{method: http.MethodGet, address: address}, into)
	return err
}

// Walk gives visit each page from address on, until the list ends or visit returns false.
func Walk[Page any](ctx context.Context, c *Client, address string, visit func(Page) bool) error {
	for address != "" {
		var page Page
		answer, err := c.Get(ctx, address, "", &page)
		if err != nil || !visit(page) {
			return err
		}
		address = answer.Next
	}
	return nil
}

// Download streams the file that address redirects to. It holds no lane, and the file's host gets no token.
func (c *Client) Download(ctx context.Context, address string, to io.Writer) error {
	limited, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	return c.explain(ctx, c.download(limited, address, to))
}

func (c *Client) download(ctx context.Context, address string, to io.Writer) error {
	resp, err := c.send(ctx, request{method: http.MethodGet, address: address})
	if err != nil {
		return err
	}
	if file, err := resp.Location(); err == nil {
		_ = resp.Body.Close()
		if resp, err = c.getAnonymously(ctx, file); err != nil {
			return err
		}
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return refusal{resp.StatusCode, fault.New(fault.Unavailable,
			"%s did not hand over a file (%s). Try again in a minute.", c.host, resp.Status)}
	}
	_, err = io.Copy(to, resp.Body)
	return err
}

// Ping returns an Offline fault unless the host answers, whatever it says. It sends no token, so it
// works while signed out and uses none of the account's quota.
func (c *Client) Ping(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	resp, err := c.getAnonymously(limited, c.api.JoinPath("user"))
	if err != nil {
		return c.explain(ctx, err)
	}
	_ = resp.Body.Close()
	return nil
}

func (c *Client) getAnonymously(ctx context.Context, target *url.URL) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	return c.anonymous.Do(req)
}

type request struct {
	method, address, etag string
	body                  []byte
}

func (c *Client) call(ctx context.Context, r request, into any) (Answer, error) {
	queue := c.background
	if IsUrgent(ctx) {
		queue = c.urgent
	}
	if err := queue.enter(ctx); err != nil {
		return Answer{}, err
	}
	defer queue.leave()
	return c.callNow(ctx, r, into)
}

func (c *Client) callNow(ctx context.Context, r request, into any) (Answer, error) {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	answer, err := c.exchange(limited, r, into)
	return answer, c.explain(ctx, err)
}

func (c *Client) exchange(ctx context.Context, r request, into any) (Answer, error) {
	began := c.clock.Now()
	resp, err := c.send(ctx, r)
	if err != nil {
		return Answer{}, err
	}
	defer resp.Body.Close()
	date := c.dateOf(resp)
	answer := Answer{
		ETag:         resp.Header.Get("ETag"),
		Next:         nextPage(resp.Header),
		Moved:        resp.Request.Response != nil,
		Asked:        date.Add(-c.clock.Since(began)).Truncate(time.Second),
		Answered:     date,
		PollInterval: time.Duration(number(resp.Header, "X-Poll-Interval")) * time.Second,
	}
	if resp.StatusCode == http.StatusNotModified {
		// A 304 may echo the tag without its W/.
		answer.NotModified, answer.ETag = true, r.etag
		return answer, nil
	}
	if resp.StatusCode >= http.StatusMultipleChoices {
		return Answer{}, refusal{resp.StatusCode, fault.New(fault.NeedsUser,
			"%s redirected a request in a way that is not safe to follow. If the repository has moved, update its git remote.", c.host)}
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes))
	if err != nil {
		return Answer{}, err
	}
	if err := json.Unmarshal(body, into); err != nil {
		return Answer{}, fault.New(fault.Unavailable,
			"%s sent an answer that Switchboard cannot read. If this goes on, check for a proxy or a network sign-in page.", c.host)
	}
	return answer, nil
}

// send returns a response with a status below 400.
func (c *Client) send(ctx context.Context, r request) (*http.Response, error) {
	target, err := c.api.Parse(r.address)
	if err != nil || !c.owns(target) {
		return nil, fault.New(fault.Unavailable,
			"%s linked to an address outside its API, which Switchboard does not follow. If this goes on, check for a proxy.", c.host)
	}
	for retried := false; ; retried = true {
		if until := c.PausedUntil(); !until.IsZero() {
			return nil, c.paused(until)
		}
		account, err := c.signIn(ctx)
		if err != nil {
			return nil, err
		}
		req, err := http.NewRequestWithContext(ctx, r.method, target.String(), bytes.NewReader(r.body))
		if err != nil {
			return nil, err
		}
		if r.etag != "" {
			req.Header.Set("If-None-Match", r.etag)
		}
		resp, err := account.http.Do(req)
		if err != nil {
			return nil, err
		}
		c.record(ctx, resp)
		if resp.StatusCode < http.StatusBadRequest {
			return resp, nil
		}
		err = c.refused(resp, target, account)
		_ = resp.Body.Close()
		if resp.StatusCode != http.StatusUnauthorized {
			return nil, err
		}
		c.account.CompareAndSwap(account, nil)
		if retried {
			return nil, err
		}
	}
}

func (c *Client) owns(target *url.URL) bool {
	return target.Scheme == c.api.Scheme && strings.EqualFold(target.Host, c.api.Host)
}

// checkRedirect follows renames only. Go turns a redirected POST into a GET that succeeds and writes
// nothing, go-gh gives the token to every subdomain, and a 302 leads to a file that needs no token.
func (c *Client) checkRedirect(req *http.Request, via []*http.Request) error {
	if req.Method != via[0].Method || !c.owns(req.URL) || req.Response.StatusCode == http.StatusFound || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	c.record(req.Context(), req.Response)
	return nil
}

func (c *Client) dateOf(resp *http.Response) time.Time {
	if date, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
		return date.UTC()
	}
	return c.clock.Now().UTC().Truncate(time.Second)
}

var nextLink = regexp.MustCompile(`<([^<>]+)>;\s*rel="next"`)

func nextPage(header http.Header) string {
	if match := nextLink.FindStringSubmatch(header.Get("Link")); match != nil {
		return match[1]
	}
	return ""
}
