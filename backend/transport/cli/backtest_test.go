package cli

func init() {
	answers["triggers.backtest"] = `{"events": [{"key": "k"}]}`
	needs["trigger backtest"], needs["trigger prompt"], needs["trigger trial"] = "t", "t --event k", "t --event k"
}
