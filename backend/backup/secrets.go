package backup

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"switchboard/backend/secret"
)

// hidden stands where a credential was. It is the mark that package secret leaves.
const hidden = "[hidden]"

// hiddenInAddress is hidden in front of a web address's @, where a bracket would make the whole file unfit to import.
const hiddenInAddress = "%5Bhidden%5D"

func hasHidden(text string) bool {
	return strings.Contains(text, hidden) || strings.Contains(text, hiddenInAddress)
}

// credentials has the ways in which a shell line carries one. The first group is what leads up to it. A
// value that starts with $ names a variable or a command, and stays.
var credentials = sync.OnceValue(func() []*regexp.Regexp {
	const (
		name  = `(?:token|secret|password|passwd|passphrase|credentials?|apikey|(?:\b|_)(?:key|pass|pwd|pat|auth))`
		value = `(?:'[^'\n]+'|"[^"$\n][^"\n]*"|[^\s'"$*{` + "`" + `;&|()][^\s'";&|()]*)`
	)
	return []*regexp.Regexp{
		regexp.MustCompile(`(://[^\s/:@]*:)[^\s/$][^\s/]*(@)`),
		regexp.MustCompile(`(https?://)[^\s/:@$]+(@)`),
		regexp.MustCompile(`(?i)(` + name + `=)` + value),
		regexp.MustCompile(`(?i)((?:--[\w-]*(?:token|secret|password|api-?key)|_authToken) +)[^\s'"$*;&|()-][^\s'";&|()]*`),
		regexp.MustCompile(`(?i)((?:--[\w-]*(?:token|secret|password|api-?key)|_authToken) +)(?:'[^'\n]+'|"[^"$\n][^"\n]*")`),
		regexp.MustCompile(`(?i)((?:authorization: *(?:bearer|basic|token)|-(?:token|key):) +)[\w.~+/=-]{8,}`),
		regexp.MustCompile(`(?i)(` + name + `"\s*:\s*")[^"${\\][^"\\]*(")`),
		regexp.MustCompile(`(curl\b[^\n|;&]* (?:-u|--user)[ =]?['"]?[^\s:]+:)[^\s'"$][^\s'")]*`),
	}
})

// hide returns text without the credentials that can be told by their form or their name.
func hide(text string) string {
	text = secret.Redactor(nil)(text)
	for _, form := range credentials() {
		text = form.ReplaceAllString(text, "${1}"+hidden+"${2}")
	}
	return text
}

// hideAddress is hide for a text that must remain a web address.
func hideAddress(address string) string {
	return strings.Replace(hide(address), hidden+"@", hiddenInAddress+"@", 1)
}

// hideVariable is hide for NAME=value, where the value is all the rest, spaces too.
func hideVariable(variable string) string {
	name, value, _ := strings.Cut(variable, "=")
	if value != "" && !strings.Contains(value, "${") && !strings.Contains(value, "{{") && hide(name+"=x") != name+"=x" {
		return name + "=" + hidden
	}
	return hide(variable)
}

// hideWords is hide for a program's arguments, where a credential can be the word after its flag.
func hideWords(words []string) []string {
	clean := each(words, hide)
	for i := 1; i < len(words); i++ {
		if flag := words[i-1] + " x"; strings.HasPrefix(flag, "-") && hide(flag) != hide(words[i-1])+" x" && hideVariable("token="+words[i]) != "token="+words[i] {
			clean[i] = hidden
		}
	}
	return clean
}

// reveal returns the text on this computer that a text from a file is the hidden form of, or else that text.
func reveal(text string, here ...string) string {
	if strings.Contains(text, hidden) {
		if i := slices.IndexFunc(here, func(own string) bool { return hide(own) == text }); i >= 0 {
			return here[i]
		}
	}
	return text
}

// hideSecrets hides the credentials in every free text, and names where there were some.
func (d *document) hideSecrets() (places []string) {
	in := func(place string, texts ...*string) {
		found := false
		for _, text := range texts {
			was := *text
			*text = hide(was)
			found = found || *text != was
		}
		if found {
			places = append(places, place)
		}
	}
	if s := d.Settings; s != nil {
		in("the editor or terminal setting", s.Editor, s.Terminal)
		in("your instructions", &s.Mine.Instructions)
	}
	for i := range d.Projects {
		c := &d.Projects[i].Commands
		in("the commands of "+d.Projects[i].Name, &c.Install, &c.Test, &c.Build)
		in("the instructions of "+d.Projects[i].Name, &d.Projects[i].Instructions)
	}
	for _, p := range d.Pipelines {
		var texts []*string
		for i := range p.Steps {
			texts = append(texts, &p.Steps[i].Prompt, &p.Steps[i].Command)
		}
		in("the pipeline "+p.Name, texts...)
	}
	for i, t := range d.Triggers {
		if d.Triggers[i] = t.withoutSecrets(); spell(d.Triggers[i]) == spell(t) {
			continue
		}
		if len(t.Steps) > 0 {
			places = append(places, "the macro "+t.Name)
		} else {
			places = append(places, "the trigger "+t.Name)
		}
	}
	for i, server := range d.Servers {
		if d.Servers[i] = server.withoutSecrets(); spell(d.Servers[i]) != spell(server) {
			places = append(places, "the server "+server.Name)
		}
	}
	return places
}
