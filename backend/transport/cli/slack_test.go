package cli

func init() { needs["slack connect"] = "--owner U012 --bot-env BOT --app-env APP" }
