package resource

import (
	"switchboard/backend/source"
)

// Clean is UNBUILT.
func Clean(f source.MCPFilter) (*source.MCPFilter, error) { return &f, nil }

// Describe is UNBUILT: what the filter watches, such as "memory://graph changes".
func Describe(source.MCPFilter) string { return "a resource" }
