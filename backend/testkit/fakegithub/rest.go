package fakegithub

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// call is one REST request. The server is locked for as long as it lasts.
type call struct {
	server *Server
	req    *http.Request
	query  url.Values
	params map[string]string
	repo   *Repo
	tail   string // The escaped path after the repository.
}

func (s *Server) serveREST(req *http.Request) answer {
	if req.Method == http.MethodPost && req.URL.Path == "/graphql" {
		return s.serveGraphQL(req)
	}
	rt, params := findRoute(req.Method, req.URL.EscapedPath())
	if rt == nil {
		return s.unexpected(req, http.StatusNotFound, "no such route is served")
	}
	c := &call{server: s, req: req, query: req.URL.Query(), params: params}
	for name := range c.query {
		if !slices.Contains(strings.Fields(rt.query), name) {
			return c.unexpected("the parameter " + name + " is not served")
		}
	}
	var a answer
	switch token := tokenOf(req); {
	case token == "":
		a = refusal(http.StatusUnauthorized, "Requires authentication")
	case !s.tokens[token]:
		a = refusal(http.StatusUnauthorized, "Bad credentials")
	default:
		a = s.budget.spend(s.now(), func() answer { return c.dispatch(rt) })
	}
	if s.faults.pollInterval > 0 {
		a.header.Set("X-Poll-Interval", seconds(s.faults.pollInterval))
	}
	if s.inspect != nil {
		if err := s.inspect(rt, a); err != nil {
			s.problems = append(s.problems, fmt.Sprintf("the answer to %s %s breaks the schema: %v", req.Method, req.URL, err))
		}
	}
	return a
}

func (c *call) dispatch(rt *route) answer {
	if strings.HasPrefix(rt.path, repoPath) {
		if a, ok := c.findRepo(); !ok {
			return a
		}
	}
	if c.req.Method == http.MethodGet {
		return c.conditional(rt)
	}
	return rt.serve(c)
}

// findRepo sets c.repo, or returns the answer for a repository that is not there.
func (c *call) findRepo() (answer, bool) {
	name, segments := c.params["owner"]+"/"+c.params["repo"], 3
	c.repo = c.server.names[strings.ToLower(name)]
	_, byID := c.params["repository_id"]
	if byID {
		c.repo, segments = c.server.repos[c.number("repository_id")], 2
	}
	if c.repo == nil || c.repo.revoked {
		return notFound(), false
	}
	if parts := strings.SplitN(c.req.URL.EscapedPath(), "/", segments+2); len(parts) == segments+2 {
		c.tail = "/" + parts[segments+1]
	}
	switch {
	case byID || strings.EqualFold(name, c.repo.name):
		return answer{}, true
	case c.req.Method == http.MethodGet:
		return redirect(http.StatusMovedPermanently, c.stableURL(c.req.URL.RawQuery)), false
	default:
		return redirect(http.StatusTemporaryRedirect, c.stableURL(c.req.URL.RawQuery)), false
	}
}

// stableURL addresses the call by repository id, as GitHub's redirects and Link headers do.
func (c *call) stableURL(query string) string {
	return strings.TrimSuffix(fmt.Sprintf("%s/repositories/%d%s?%s", APIURL, c.repo.id, c.tail, query), "?")
}

// conditional serves a GET. A tag is remembered until the repository changes, so an idle poll builds no body.
func (c *call) conditional(rt *route) answer {
	key := strings.Join([]string{tokenOf(c.req), c.req.Header.Get("Accept"), c.req.URL.RequestURI()}, "\n")
	tags := map[string]string{}
	if c.repo != nil {
		tags = c.repo.tags
	}
	var a answer
	if !c.holds(tags[key]) {
		if a = rt.serve(c); a.status != http.StatusOK {
			return a
		}
		tags[key] = fmt.Sprintf(`"%x"`, sha256.Sum256(append([]byte(key), a.body...)))
		a.header.Set("Etag", "W/"+tags[key])
	}
	if c.holds(tags[key]) {
		a = answer{status: http.StatusNotModified, header: http.Header{"Etag": {tags[key]}}}
	}
	a.header.Set("Cache-Control", "private, max-age=60, s-maxage=60")
	a.header.Set("Vary", "Accept, Authorization")
	return a
}

// holds reports whether the client has the answer with this tag.
func (c *call) holds(tag string) bool {
	for held := range strings.SplitSeq(c.req.Header.Get("If-None-Match"), ",") {
		if tag != "" && strings.TrimPrefix(strings.TrimSpace(held), "W/") == tag {
			return true
		}
	}
	return false
}

// number returns a placeholder's value, or 0, which names nothing, if it is not a number.
func (c *call) number(name string) int64 {
	n, _ := strconv.ParseInt(c.params[name], 10, 64)
	return n
}

// choice returns a parameter that takes one of options, the first being its default.
func (c *call) choice(name string, options ...string) (value string, ok bool) {
	value = cmp.Or(c.query.Get(name), options[0])
	return value, slices.Contains(options, value)
}

// allows reports whether a filter is absent or asks for one of values.
func (c *call) allows(filter string, values ...string) bool {
	return c.query.Get(filter) == "" || slices.Contains(values, c.query.Get(filter))
}

func (c *call) unexpected(why string) answer {
	return c.server.unexpected(c.req, http.StatusBadRequest, why)
}

// page answers with one page of items: a bare array, or an object with total_count if key is set.
func page[T any](c *call, key string, items []T, render func(T) object) answer {
	positive := func(name string, otherwise int) int {
		if n, err := strconv.ParseInt(c.query.Get(name), 10, 32); err == nil && n > 0 {
			return int(n)
		}
		return otherwise
	}
	size, number := min(positive("per_page", 30), 100), positive("page", 1)
	start := min((number-1)*size, len(items))
	rendered := renderAll(items[start:min(start+size, len(items))], render)

	var body any = rendered
	if key != "" {
		body = object{"total_count": len(items), key: rendered}
	}
	a := jsonAnswer(http.StatusOK, body)

	var links []string
	link := func(rel string, to int) {
		query := maps.Clone(c.query)
		query.Set("page", strconv.Itoa(to))
		links = append(links, fmt.Sprintf("<%s>; rel=%q", c.stableURL(query.Encode()), rel))
	}
	if number > 1 {
		link("prev", number-1)
		link("first", 1)
	}
	if last := (len(items) + size - 1) / size; number < last {
		link("next", number+1)
		link("last", last)
	}
	if links != nil {
		a.header.Set("Link", strings.Join(links, ", "))
	}
	return a
}
