package cli

func init() {
	answers["macros.get"] = `{"steps": [{"kind": "command", "unapproved": true}]}`
	needs["macro approve"] = "m --yes"
	lists = append(lists, "runs")
}
