package project

import (
	"cmp"

	"switchboard/backend/fault"
	"switchboard/backend/session"
)

// InForce is what a project runs with: its settings on this computer, over its repository's file.
type InForce struct {
	Defaults session.Choices `json:"defaults"`
	// Commands has the lines that may run.
	Commands Commands `json:"commands"`
	// Offered has the lines that came from a file. Each is in Commands too once it is approved.
	Offered Commands `json:"offered"`
	// Detected has the lines of Offered that onboarding chose.
	Detected Commands `json:"detected"`
	// Shared is what the repository's file gives as defaults.
	Shared session.Choices `json:"shared"`
	// Problem says what is wrong with that file, or is ignored in it.
	Problem string `json:"problem,omitzero"`
}

// Resolve returns what is in force at this moment. It reads one small file and starts no program. It is
// asked anew for every use, because an agent or a pull can change that file.
func (p Project) Resolve() InForce {
	file, problem := readShared(p.Path)
	force := InForce{Defaults: p.Defaults, Shared: file.defaults, Problem: problem}
	force.Defaults.Model = cmp.Or(p.Defaults.Model, file.defaults.Model)
	force.Defaults.Effort = cmp.Or(p.Defaults.Effort, file.defaults.Effort)
	for _, name := range Install.Values() {
		own := p.Commands.Line(name)
		line := cmp.Or(own, file.commands.Line(name))
		if detected := p.Detected.Line(name); line == "" && detected != Nothing {
			line = detected
			force.Detected.Set(name, line)
		}
		typed := own != "" && own != p.Imported.Line(name)
		if !typed {
			force.Offered.Set(name, line)
		}
		if typed || line == p.Approved.Line(name) {
			force.Commands.Set(name, line)
		}
	}
	return force
}

// Described returns the project with InForce filled in.
func (p Project) Described() Project {
	p.InForce = p.Resolve()
	return p
}

// Line returns the line to run for a row, which may be empty, or a fault if it waits for approval.
func (f InForce) Line(name CommandName) (string, error) {
	if f.Commands.Line(name) == "" && f.Offered.Line(name) != "" {
		origin := "came from a file"
		if f.Detected.Line(name) != "" {
			origin = "was detected"
		}
		return "", fault.New(fault.NeedsUser, "The %[1]s command did not run, because it %[2]s and you have not approved it as it is now. "+
			"Read it in the project's settings, or with `switchboard project approve-command %[1]s`.", name, origin)
	}
	return f.Commands.Line(name), nil
}
