package cli

func init() {
	endless = append(endless, "job watch", "job hook")
	called["jobs.offers"] = true
}
