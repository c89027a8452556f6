package cli

func init() {
	needs["config set"], needs["config instructions"], needs["config clear"] = "me --models.coding opus", "me text", "me"
	// The same three commands call these for a channel, as config.txtar shows.
	called["channels.set"], called["channels.instructions"], called["channels.clear"] = true, true, true
}
