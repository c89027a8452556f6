package cli

func init() {
	needs["token edit"] = "t --grant read"
	endless = append(endless, "mcp")
}
