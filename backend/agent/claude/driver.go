// Package claude drives Claude Code over its stream-json protocol. It promises that nothing in a
// repository runs or widens permissions unless the engine hands it over, that text in a message is
// never expanded, and that Bypass permissions cannot be reached. docs/agents.md gives the reasons.
package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"switchboard/backend/agent/child"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/proc"
	"switchboard/backend/secret"

	"golang.org/x/sync/singleflight"
)

// minVersion is the first that honours client_composed. Older ones would read @files named in an issue.
var minVersion = []int{2, 1, 248}

const (
	probeTimeout = 30 * time.Second
	infoLifetime = time.Minute
)

// Options configures the driver.
type Options struct {
	// Env returns the environment that claude starts from, whose PATH finds it. The default is os.Environ.
	Env func() []string
}

type driver struct {
	env     func() []string
	flights singleflight.Group

	mu       sync.Mutex
	versions map[binary]string
	infos    map[string]cachedInfo // by profile
}

// binary names one build of claude, so that an update is noticed.
type binary struct {
	path           string
	modified, size int64
}

type cachedInfo struct {
	info    agent.Info
	binary  binary
	expires time.Time
}

// New returns the driver for Claude Code.
func New(options Options) agent.Driver {
	if options.Env == nil {
		options.Env = os.Environ
	}
	return &driver{env: options.Env, versions: map[binary]string{}, infos: map[string]cachedInfo{}}
}

func (d *driver) Start(ctx context.Context, launch agent.Launch) (agent.Process, error) {
	env := environment(child.Without(d.env(), slices.DeleteFunc(slices.Clone(launch.Withheld), ownKey)), launch.ProfileDir, launch.Env)
	bin, _, err := d.locate(ctx, env)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return startSession(bin.path, env, launch, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.infos, launch.ProfileDir)
	})
}

func (d *driver) Inspect(ctx context.Context, profileDir string) (agent.Info, error) {
	env := environment(d.env(), profileDir, nil)
	bin, version, err := d.locate(ctx, env)
	if err != nil {
		return agent.Info{}, err
	}
	d.mu.Lock()
	cached := d.infos[profileDir]
	d.mu.Unlock()
	if cached.binary == bin && time.Now().Before(cached.expires) {
		return cached.info, nil
	}
	return share(ctx, &d.flights, "info "+profileDir, func(ctx context.Context) (agent.Info, error) {
		info, err := probe(ctx, bin.path, env)
		info.Path, info.Version = bin.path, version
		// Somebody who has just signed in must not have to wait.
		if info.SignedIn {
			d.mu.Lock()
			defer d.mu.Unlock()
			d.infos[profileDir] = cachedInfo{info, bin, time.Now().Add(infoLifetime)}
		}
		return info, err
	})
}

// share runs work once for all who ask at the same time. One caller giving up does not fail the others.
func share[T any](ctx context.Context, flights *singleflight.Group, key string, work func(context.Context) (T, error)) (T, error) {
	flight := flights.DoChan(key, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
		defer cancel()
		return work(ctx)
	})
	var value T
	select {
	case result := <-flight:
		value, _ = result.Val.(T)
		return value, result.Err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func (d *driver) locate(ctx context.Context, env []string) (binary, string, error) {
	bin, err := find(env)
	if err != nil {
		return bin, "", err
	}
	d.mu.Lock()
	version, ok := d.versions[bin]
	d.mu.Unlock()
	if ok {
		return bin, version, nil
	}
	version, err = share(ctx, &d.flights, "version "+bin.path, func(ctx context.Context) (string, error) {
		return checkVersion(ctx, bin.path, env)
	})
	if err == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.versions[bin] = version
	}
	return bin, version, err
}

func find(env []string) (binary, error) {
	path := child.Find(env, "claude")
	if stat, err := os.Stat(path); err == nil {
		return binary{path, stat.ModTime().UnixNano(), stat.Size()}, nil
	}
	return binary{}, fault.New(fault.NeedsUser,
		"Claude Code is not installed, or `claude` is not on your PATH. Install it from https://claude.com/claude-code.")
}

func checkVersion(ctx context.Context, path string, env []string) (string, error) {
	var stderr child.Tail
	cmd := proc.Command(ctx, path, "--version")
	cmd.Env, cmd.Stderr = env, &stderr
	output, err := cmd.Output()
	got := make([]int, 3)
	if err == nil {
		_, err = fmt.Sscanf(string(output), "%d.%d.%d", &got[0], &got[1], &got[2])
	}
	if err != nil {
		return "", fault.New(fault.NeedsUser, "%s did not report its version (%v). Install Claude Code again.%s",
			path, err, stderr.Quote(secret.Redactor(env)))
	}
	if slices.Compare(got, minVersion) < 0 {
		return "", fault.New(fault.NeedsUser, "Claude Code %s is too old: Switchboard needs %s or later. Run `claude update`.",
			dotted(got), dotted(minVersion))
	}
	return dotted(got), nil
}

func dotted(v []int) string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }

// probe starts claude with no hooks, servers or transcript, only to hear its answer to initialize.
func probe(ctx context.Context, path string, env []string) (agent.Info, error) {
	c := newConn(path, env, os.TempDir(), "--strict-mcp-config", "--no-session-persistence", "--settings", `{"disableAllHooks":true}`)
	if err := c.start(func(message) {}, func(error) {}); err != nil {
		return agent.Info{}, err
	}
	data, err := c.call(ctx, object{"subtype": "initialize"})
	c.stop()
	<-c.done
	var hello initialized
	if err == nil {
		err = json.Unmarshal(data, &hello)
	}
	if err != nil {
		return agent.Info{}, fault.New(fault.NeedsUser, "Claude Code does not start. Run `claude doctor` to see why.%s", c.stderr.Quote(c.redact))
	}
	info := agent.Info{SignedIn: hello.Account.signedIn(), Models: []agent.Model{}}
	for _, m := range hello.Models {
		info.Models = append(info.Models, agent.Model{
			Value: m.Value, Name: m.DisplayName, Description: m.Description, Efforts: append([]string{}, m.SupportedEffortLevels...),
		})
	}
	return info, nil
}
