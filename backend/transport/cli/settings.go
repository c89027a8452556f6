package cli

import (
	"cmp"
	"fmt"
	"iter"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"switchboard/backend/agent"
	"switchboard/backend/api"
	"switchboard/backend/config"
	"switchboard/backend/engine"
	"switchboard/backend/session"
)

func settingsCommands() *cobra.Command {
	set := command("set KEY VALUE", "Change one setting", func(c *call) (config.Settings, error) {
		settings, err := do(c, api.GetSettings, engine.None{})
		if err == nil {
			err = setSetting(&settings, c.args[0], c.args[1])
		}
		if err != nil {
			return settings, err
		}
		return do(c, api.UpdateSettings, settings)
	}, showSettings)
	for key := range eachSetting(&config.Settings{}) {
		set.ValidArgs = append(set.ValidArgs, key)
	}
	return group("settings", "Show and change the app's settings",
		command("show", "Show every setting", plain(api.GetSettings), showSettings), set, exportSettings(), importSettings(),
		command("test-notification [KIND]", "Show a notification: started, needs-you, finished, failed or trouble", func(c *call) (engine.Done, error) {
			return do(c, api.TestNotification, engine.TestNotification{Kind: config.NoticeKind(c.optionalID())})
		}, showDone))
}

// eachSetting yields the settings by their names in JSON, so a new one needs no change here.
func eachSetting(settings *config.Settings) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for _, field := range reflect.VisibleFields(reflect.TypeFor[config.Settings]()) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if key != "" && !yield(key, reflect.ValueOf(settings).Elem().FieldByIndex(field.Index)) {
				return
			}
		}
	}
}

func setSetting(settings *config.Settings, key, text string) error {
	for name, value := range eachSetting(settings) {
		if !strings.EqualFold(name, strings.ReplaceAll(key, "-", "")) {
			continue
		}
		if !value.CanInt() {
			value.SetString(text)
			return nil
		}
		number, err := strconv.Atoi(text)
		if err != nil {
			return usage("%s takes a whole number, not %q.", name, text)
		}
		value.SetInt(int64(number))
		return nil
	}
	return usage("There is no setting %q. `switchboard settings show` lists them.", key)
}

func showSettings(p *printer, settings config.Settings) {
	var fields []field
	for key, value := range eachSetting(&settings) {
		fields = append(fields, field{key, cmp.Or(fmt.Sprint(value), "(not set)")})
	}
	p.fields(fields...)
}

func profileCommands() *cobra.Command {
	return group("profile", "Name Claude configuration folders, each with its own login",
		command("list", "List the profiles", plain(api.ListProfiles), func(p *printer, profiles []session.Profile) {
			table(p, profiles, "No profiles: sessions use Claude's own folder. Add one with `switchboard profile add NAME DIR`.",
				"NAME,FOLDER", func(profile session.Profile) []string { return []string{profile.Name, profile.Dir} })
		}),
		command("add NAME DIR", "Add a profile: DIR becomes its sessions' CLAUDE_CONFIG_DIR", func(c *call) (session.Profile, error) {
			dir, err := absolute("DIR", c.args[1])
			if err != nil {
				return session.Profile{}, err
			}
			return do(c, api.AddProfile, session.Profile{Name: c.args[0], Dir: dir})
		}, func(p *printer, profile session.Profile) {
			p.line("Added the profile %s for %s.", profile.Name, profile.Dir)
		}),
		command("remove NAME", "Forget a profile that nothing uses; its folder stays", func(c *call) (session.Profile, error) {
			return do(c, api.RemoveProfile, engine.ProfileName{Name: c.args[0]})
		}, func(p *printer, profile session.Profile) { p.line("Removed the profile %s.", profile.Name) }),
	)
}

// absolute resolves a path here, since the engine has another working folder.
func absolute(what, path string) (string, error) {
	if path == "" {
		return "", usage("%s is empty. Use . for this folder.", what)
	}
	return filepath.Abs(path)
}

func modelCommands() *cobra.Command {
	var profile engine.ProfileName
	list := command("list", "List the models that claude offers", func(c *call) ([]agent.Model, error) {
		info, err := do(c, api.InspectProfile, profile)
		c.warn(only(err == nil && !info.SignedIn, "claude is signed out. `switchboard doctor` says how to sign in."))
		return info.Models, err
	}, func(p *printer, models []agent.Model) {
		table(p, models, "claude offers no models.", "MODEL,NAME,EFFORTS,DESCRIPTION", func(m agent.Model) []string {
			return []string{m.Value, m.Name, strings.Join(m.Efforts, " "), m.Description}
		})
	})
	list.Flags().StringVar(&profile.Name, "profile", "", "ask under this `PROFILE`")
	return group("model", "See which models a session can use", list)
}
