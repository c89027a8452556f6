package fakegithub

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	uploadPack  = "git-upload-pack"
	receivePack = "git-receive-pack"
)

// gitEnv keeps the machine's git settings out, and keeps git from leaving work in the background.
var gitEnv = []string{
	"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
	"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=receive.autogc", "GIT_CONFIG_VALUE_0=false",
}

// Clone makes a checkout in dir whose origin is URL. Its own git settings hold the proxy, Token and Maintainer's name,
// so it can fetch, commit and push in any environment.
func (r *Repo) Clone(dir string) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		panic(err)
	}
	// Cloning from the disk is quick, and leaves the faults and the request log alone.
	r.mustGit("", "clone", "--quiet",
		"--config", "user.name="+Maintainer, "--config", "user.email="+email(Maintainer),
		"--config", "http.proxy="+r.server.proxy.String(),
		"--config", "credential.helper=", // An empty helper drops the user's own, such as a keychain.
		"--config", "credential."+webURL+".helper=!f() { echo username="+Maintainer+"; echo password="+Token+"; }; f",
		r.dir, dir)
	r.mustGit("", "config", "--file", filepath.Join(dir, ".git", "config"), "remote.origin.url", r.URL())
}

// Commit writes files to a branch and returns the commit's SHA. A new branch starts from the default one.
func (r *Repo) Commit(branch string, files map[string]string) string {
	r.committing.Lock()
	defer r.committing.Unlock()
	parent := r.Head(branch)
	if parent == "" {
		parent = r.mustGit("", "rev-parse", "HEAD")
	}
	defer r.forgetTags()
	return r.commit("refs/heads/"+branch, parent, files)
}

// Head returns the SHA at the tip of a branch, or "" if there is no such branch.
func (r *Repo) Head(branch string) string { return r.heads()[branch] }

func (r *Repo) heads() map[string]string {
	heads := map[string]string{}
	for line := range strings.Lines(r.mustGit("", "for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads")) {
		sha, branch, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		heads[branch] = sha
	}
	return heads
}

var pathEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// commit uses fast-import, which takes one process however many files there are.
func (r *Repo) commit(ref, parent string, files map[string]string) string {
	r.server.mu.Lock()
	now := r.server.now()
	r.server.mu.Unlock()
	paths := slices.Sorted(maps.Keys(files))
	message := "Update " + cmp.Or(strings.Join(paths[:min(len(paths), 3)], ", "), strings.TrimPrefix(ref, "refs/heads/"))

	var script strings.Builder
	fmt.Fprintf(&script, "commit %s\nmark :1\ncommitter %s <%s> %d +0000\ndata %d\n%s\n",
		ref, Maintainer, email(Maintainer), now.Unix(), len(message), message)
	if parent != "" {
		fmt.Fprintf(&script, "from %s\n", parent)
	}
	for _, path := range paths {
		fmt.Fprintf(&script, "M 100644 inline \"%s\"\ndata %d\n%s\n", pathEscaper.Replace(path), len(files[path]), files[path])
	}
	script.WriteString("\nget-mark :1\n")
	return r.mustGit(script.String(), "fast-import", "--quiet")
}

type commit struct {
	sha, tree, date, name, email, message string
	parents                               []string
}

// readCommit reports false if the repository lacks the revision.
func (r *Repo) readCommit(revision string) (commit, bool) {
	out := r.mustGit("", "log", "-1", "--ignore-missing", "--date=format-local:%Y-%m-%dT%H:%M:%SZ",
		"--format=%H%x00%T%x00%cd%x00%an%x00%ae%x00%P%x00%B", "--end-of-options", revision, "--")
	f := strings.Split(out, "\x00")
	if len(f) != 7 {
		return commit{}, false
	}
	return commit{sha: f[0], tree: f[1], date: f[2], name: f[3], email: f[4], parents: strings.Fields(f[5]), message: f[6]}, true
}

// mustGit gives nothing for a repository that is only in memory.
func (r *Repo) mustGit(stdin string, args ...string) string {
	if r.dir == "" {
		return ""
	}
	cmd := exec.CommandContext(context.Background(), r.server.gitPath, args...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TZ=UTC"}, gitEnv...)
	if args[0] != "clone" {
		cmd.Env = append(cmd.Env, "GIT_DIR="+r.dir)
	}
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		panic(misuse("git %s: %v: %s", strings.Join(args, " "), err, &stderr))
	}
	return strings.TrimRight(string(out), "\n")
}

var gitPathPattern = regexp.MustCompile(`^/([^/]+/[^/]+?)(?:\.git)?/(info/refs|git-upload-pack|git-receive-pack)$`)

func (s *Server) serveGit(req *http.Request) answer {
	r, refused := s.authorizeGit(req)
	if r == nil {
		return refused
	}
	if strings.HasSuffix(req.URL.Path, receivePack) {
		defer r.forgetTags()
	}
	backend := cgi.Handler{
		Path: s.gitPath, Args: []string{"http-backend"}, Dir: r.dir, Stderr: io.Discard,
		// http-backend takes pushes only from a REMOTE_USER.
		Env: append([]string{"GIT_PROJECT_ROOT=" + r.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=" + Maintainer}, gitEnv...),
	}
	req = req.Clone(req.Context())
	req.URL.Path = "/" + gitPathPattern.FindStringSubmatch(req.URL.Path)[2]
	recorder := httptest.NewRecorder()
	backend.ServeHTTP(recorder, req)
	return answer{status: recorder.Code, header: recorder.Header(), body: recorder.Body.Bytes()}
}

// authorizeGit returns the repository, or else the refusal. As on GitHub, a fetch needs no token.
func (s *Server) authorizeGit(req *http.Request) (*Repo, answer) {
	defer s.lock()()
	match := gitPathPattern.FindStringSubmatch(req.URL.Path)
	if match == nil {
		return nil, s.unexpected(req, http.StatusNotFound, "only git's smart protocol is served on this host")
	}
	r, token := s.names[strings.ToLower(match[1])], tokenOf(req)
	missing := r == nil || r.revoked
	push := match[2] == receivePack || req.URL.Query().Get("service") == receivePack
	switch {
	case !s.tokens[token] && (token != "" || push || missing):
		a := textAnswer(http.StatusUnauthorized, "Invalid username or token.\n")
		a.header.Set("WWW-Authenticate", `Basic realm="GitHub"`)
		return nil, a
	case missing:
		return nil, textAnswer(http.StatusNotFound, "Repository not found.\n")
	case push && !r.canPush(Maintainer):
		return nil, textAnswer(http.StatusForbidden, "Permission to "+r.name+".git denied to "+Maintainer+".\n")
	}
	return r, answer{}
}

func textAnswer(status int, text string) answer {
	return answer{status: status, header: http.Header{"Content-Type": {"text/plain"}}, body: []byte(text)}
}
