package source

// MCPFilter picks changes of the resources of one MCP server.
type MCPFilter struct {
	Server string `json:"server"`
	// Resource is an address, or a pattern with * in it.
	Resource string `json:"resource"`
	// Expression, if there is one, narrows the changes to those that make it true.
	Expression string `json:"expression"`
	// EverySeconds is the pause between reads of a server that does not push. Zero is a minute.
	EverySeconds int `json:"everySeconds,omitzero"`
}
