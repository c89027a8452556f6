package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"switchboard/backend/agent"
	"switchboard/backend/agent/acp"
	"switchboard/backend/agent/claude"
	"switchboard/backend/config"
	"switchboard/backend/home"
)

// drivers is claude, and for a launch with a provider, the driver for ACP.
type drivers struct {
	agent.Driver
	acp acp.Driver
}

func realDriver(dir home.Dir) agent.Driver {
	return drivers{claude.New(claude.Options{}), acpDriver(dir)}
}

func acpDriver(dir home.Dir) acp.Driver {
	return acp.Driver{Dir: filepath.Join(string(dir), "conversations"), Env: os.Environ}
}

func (d drivers) Start(ctx context.Context, launch agent.Launch) (agent.Process, error) {
	if launch.Provider != nil {
		return d.acp.Start(ctx, launch)
	}
	return d.Driver.Start(ctx, launch)
}

// forgetConversations deletes what other agents keep of a session, once that can no longer be restored.
func (e *Engine) forgetConversations() {
	err := acpDriver(e.options.Home).Forget(e.clock.Now(), func(owner string) bool {
		s, err := e.store.AnySession(owner)
		return err == nil && s.DeletedAt != 0 && e.now().Sub(s.DeletedAt) > undoPeriod
	})
	if err != nil {
		e.log.Warn("some old conversations could not be deleted", "error", err)
	}
}

// checkProviders looks for each provider's program and key, and calls none of them.
func (e *Engine) checkProviders() []Finding {
	file := e.config.State().File
	if file == nil {
		return nil
	}
	var findings []Finding
	for _, name := range file.ProviderNames() {
		if name == config.Anthropic {
			continue
		}
		p := file.Providers[name]
		path, err := acpDriver(e.options.Home).Check(agent.Provider{Name: name, KeyVariable: p.APIKeyEnv, Command: p.Command})
		finding := Finding{"provider " + name, Fine, fmt.Sprintf("It runs on %s.", path)}
		if err != nil {
			finding = trouble(finding.Name, err)
		}
		findings = append(findings, finding)
	}
	return findings
}
