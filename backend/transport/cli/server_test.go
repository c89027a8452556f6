package cli

func init() {
	needs["server add"] = "s --url https://example.com/mcp"
	needs["server edit"] = "s --env A=b"
	needs["server approve"] = "s --yes"
	lists = append(lists, "offers", "resources", "tools")
}
