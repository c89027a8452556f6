package cli

func init() { needs["repo reconfigure"] = "acme/api --ref main" }
