package engine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"

	"switchboard/backend/fault"
	"switchboard/backend/git"
	"switchboard/backend/github"
	"switchboard/backend/hold"
	"switchboard/backend/session"
)

// Doctor checks everything that a start depends on.
func (e *Engine) Doctor(ctx context.Context, _ None) (Diagnosis, error) {
	projects, err := e.store.AllProjects()
	if err != nil {
		return Diagnosis{}, err
	}
	profiles, err := e.store.Profiles()
	if err != nil {
		return Diagnosis{}, err
	}
	var hosts []string
	for _, p := range projects {
		if p.Host != "" && !slices.Contains(hosts, p.Host) {
			hosts = append(hosts, p.Host)
		}
	}
	if len(hosts) == 0 {
		host, _ := auth.DefaultHost()
		hosts = []string{host}
	}

	checks := []func() Finding{func() Finding { return checkGit(ctx) }}
	for _, host := range hosts {
		checks = append(checks, func() Finding { return e.checkGitHub(ctx, host) })
	}
	for _, profile := range append([]session.Profile{{}}, profiles...) {
		checks = append(checks, func() Finding { return e.checkAgent(ctx, profile, len(profiles) > 0) })
	}
	for _, finding := range e.checkProviders() {
		checks = append(checks, func() Finding { return finding })
	}
	checks = append(checks, e.checkDisk)
	checks = append(checks, e.configChecks()...)
	for _, p := range projects {
		checks = append(checks, func() Finding { return e.checkProject(ctx, p.ID) })
	}
	findings, turns := make([]Finding, len(checks)), make(chan struct{}, 4)
	var checking sync.WaitGroup
	for i, check := range checks {
		checking.Go(func() {
			turns <- struct{}{}
			findings[i] = check()
			<-turns
		})
	}
	checking.Wait()
	return Diagnosis{OK: !slices.ContainsFunc(findings, func(f Finding) bool { return f.Level == Broken }), Findings: findings}, nil
}

// trouble sorts an error: what passes by itself is only a warning.
func trouble(name string, err error) Finding {
	if fault.Is(err, fault.Offline, fault.Unavailable, fault.RateLimited) {
		return Finding{name, Warning, err.Error()}
	}
	return Finding{name, Broken, err.Error()}
}

func checkGit(ctx context.Context) Finding {
	version, err := git.Run(ctx, os.TempDir(), "version")
	if err != nil {
		return trouble("git", err)
	}
	return Finding{"git", Fine, version}
}

func (e *Engine) checkGitHub(ctx context.Context, host string) Finding {
	login, err := e.github.Client(host).Viewer(github.Urgent(ctx))
	if err != nil {
		return trouble("gh", err)
	}
	if _, err := exec.LookPath("gh"); err != nil {
		return Finding{"gh", Warning, fmt.Sprintf("gh is not on PATH. Triggers work with the token for @%s, but agents cannot use gh. Install it from https://cli.github.com.", login)}
	}
	return Finding{"gh", Fine, fmt.Sprintf("@%s is signed in to %s.", login, host)}
}

// checkAgent only warns of a default login that is missing when there are profiles to use instead.
func (e *Engine) checkAgent(ctx context.Context, profile session.Profile, hasProfiles bool) Finding {
	name, how, level := "claude", "Run `claude auth login`.", Broken
	if profile.Name != "" {
		name, how = fmt.Sprintf("claude (%s)", profile.Name), fmt.Sprintf("Run `claude auth login` with CLAUDE_CONFIG_DIR set to %s.", profile.Dir)
	} else if hasProfiles {
		level = Warning
	}
	info, err := e.driver.Inspect(ctx, profile.Dir)
	if err != nil {
		return trouble(name, err)
	}
	if !info.SignedIn {
		return Finding{name, level, "Claude is signed out. " + how}
	}
	holds, err := e.store.Holds()
	if err != nil {
		return trouble(name, err)
	}
	// A login that has expired looks fine until the model is called.
	if i := slices.IndexFunc(holds, func(h hold.Hold) bool { return h.Kind == hold.SignIn && h.Scope == profile.Name }); i >= 0 {
		return Finding{name, Warning, holds[i].Message}
	}
	return Finding{name, Fine, fmt.Sprintf("Claude Code %s is signed in.", info.Version)}
}

func (e *Engine) checkDisk() Finding {
	const name = "data folder"
	settings, err := e.store.Settings()
	if err != nil {
		return trouble(name, err)
	}
	usage, err := disk.Usage(string(e.options.Home))
	if err != nil {
		return trouble(name, err)
	}
	found := fmt.Sprintf("%s has %s free.", e.options.Home, humanize.IBytes(usage.Free))
	if usage.Free < settings.MinFreeBytes() {
		return Finding{name, Warning, found + " Starts are held until you remove some worktrees or other files."}
	}
	return Finding{name, Fine, found}
}

func (e *Engine) checkProject(ctx context.Context, id string) Finding {
	p, err := e.refreshProject(ctx, id)
	name := "project " + p.Name
	switch {
	case err != nil:
		return trouble(name, err)
	case p.Problem != "" || p.Resolve().Problem != "":
		return Finding{name, Warning, strings.TrimSpace(p.Problem + " " + p.Resolve().Problem)}
	}
	return Finding{name, Fine, fmt.Sprintf("%s is a checkout of %s.", p.Path, p.Repo)}
}
