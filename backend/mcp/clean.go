package mcp

import (
	"cmp"
	"fmt"
	"iter"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"switchboard/backend/fault"
	"switchboard/backend/secret"
)

const (
	longestName       = 64
	largestDefinition = 64 << 10
	liftedPrefix      = "SECRET_"
	secretWord        = `(?:token|secret|password|passwd|api[-_]?key|access[-_]?key|private[-_]?key|authorization|cookie)`
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	serverName   = lazily(`^[\pL\pN][\pL\pN_.-]*( [\pL\pN_.-]+)*$`)
	variableName = lazily(`^[A-Za-z_]\w*$`)
	headerName   = lazily(`^[\w-]+$`)
	reference    = lazily(`\$\{([A-Za-z_]\w*)(:-[^}]*)?\}`)
	secretName   = lazily(`(?i)(` + secretWord + `|[-_](key|pat|pass|auth))$`)
	secretFlag   = lazily(`(?i)^--?[\w-]*` + secretWord + `$`)
	onOrOff      = lazily(`(?i)^(true|false|yes|no|on|off|none|0|1)$`)
	// embedded finds a password in an address, the value after a telling name, and a bearer token.
	embedded = lazily(`(?i)(://[^/:@\s]*:)([^/@\s]+)@|((?:` + secretWord + `|[?&]key)(?:=|: ?)(?:(?:bearer|basic|token) )?|\bbearer )([^&;\s]+)`)
)

// Secrets are the values that Clean took out of a definition, by their name in the keyring.
type Secrets map[string]string

// Clean checks a definition and takes out its secrets: those marked as such, and whatever else looks like one.
func (d Definition) Clean() (Definition, Secrets, error) {
	d.Name, d.URL, d.Dir, d.ClientID = strings.TrimSpace(d.Name), strings.TrimSpace(d.URL), strings.TrimSpace(d.Dir), strings.TrimSpace(d.ClientID)
	d.Command, d.Env, d.Headers = slices.Clone(d.Command), slices.Clone(d.Env), slices.Clone(d.Headers)
	if err := cmp.Or(d.check(), d.checkVariables()); err != nil {
		return Definition{}, nil, err
	}
	for i, word := range d.Command {
		if i > 0 && secretFlag().MatchString(d.Command[i-1]) && !strings.HasPrefix(d.Command[i-1], "--no-") && !strings.HasPrefix(word, "-") {
			d.Command[i] = d.lift(word)
		} else {
			d.Command[i] = d.liftFrom(word)
		}
	}
	d.URL = d.liftFrom(d.URL)
	secrets := Secrets{}
	for kind, v := range d.variables() {
		literal := v.Value != "" && !reference().MatchString(v.Value)
		v.Secret = v.Secret && (literal || v.Value == "") ||
			literal && !onOrOff().MatchString(v.Value) && (secretName().MatchString(v.Name) || embedded().MatchString(v.Value) || issued(v.Value))
		if v.Secret && literal {
			secrets[kind+" "+v.Name], v.Value = v.Value, ""
		}
	}
	return d, secrets, nil
}

func issued(text string) bool { return secret.Redactor(nil)(text) != text }

// variables yields the environment and then the headers, each with its kind.
func (d Definition) variables() iter.Seq2[string, *Variable] {
	return func(yield func(string, *Variable) bool) {
		for kind, list := range [][]Variable{d.Env, d.Headers} {
			for i := range list {
				if !yield([]string{"env", "headers"}[kind], &list[i]) {
					return
				}
			}
		}
	}
}

func (d *Definition) liftFrom(text string) string {
	text = embedded().ReplaceAllStringFunc(text, func(found string) string {
		parts := embedded().FindStringSubmatch(found)
		if parts[1] != "" {
			return parts[1] + d.lift(parts[2]) + "@"
		}
		return parts[3] + d.lift(parts[4])
	})
	if issued(text) {
		return d.lift(text)
	}
	return text
}

// lift makes a value one of the server's secrets, and returns what stands for it.
func (d *Definition) lift(value string) string {
	if value == "" || onOrOff().MatchString(value) || strings.Contains(value, "${") {
		return value
	}
	for n := 1; ; n++ {
		name := fmt.Sprint(liftedPrefix, n)
		if !slices.ContainsFunc(d.Env, func(v Variable) bool { return v.Name == name }) {
			d.Env = append(d.Env, Variable{Name: name, Value: value, Secret: true})
			return "${" + name + "}"
		}
	}
}

func (d Definition) check() error {
	web := d.URL != ""
	switch {
	case len(d.Name) > longestName || !serverName().MatchString(d.Name):
		return fault.Field("name", "Give the server a name of at most %d letters, digits, dots, dashes and underscores.", longestName)
	case len(fmt.Sprint(d)) > largestDefinition:
		return fault.Field("command", "The server's settings are larger than the limit of 64 KB. Shorten them.")
	case web == (len(d.Command) > 0):
		return fault.Field("command", "A server is either a program or a web address. Give one of the two.")
	case !web && (d.Command[0] == "" || strings.ContainsRune(strings.Join(d.Command, ""), 0)):
		return fault.Field("command", "That is not a command. Give a program and its arguments.")
	case !web && (len(d.Headers) > 0 || d.SSE || d.ClientID != "" || d.CallbackPort != 0):
		return fault.Field("headers", "Headers and signing in are for a web address. Give a program environment variables instead.")
	case d.Dir != "" && (web || !filepath.IsAbs(d.Dir)):
		return fault.Field("dir", "The folder is for a program, and must be a full path.")
	case d.CallbackPort < 0 || d.CallbackPort > 65535:
		return fault.Field("callbackPort", "There is no port %d. Use one from 1 to 65535.", d.CallbackPort)
	case web && !strings.HasPrefix(d.URL, "${"):
		return checkURL(reference().ReplaceAllString(d.URL, "0"))
	}
	return nil
}

func checkURL(address string) error {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fault.Field("url", "That is not a web address. Give one such as https://example.com/mcp.")
	}
	return nil
}

func (d Definition) checkVariables() error {
	seen := map[string]bool{}
	for kind, v := range d.variables() {
		name, barred, key := variableName, "\x00", v.Name
		if kind == "headers" {
			name, barred, key = headerName, "\x00\r\n", "header "+strings.ToLower(v.Name)
		}
		switch {
		case !name().MatchString(v.Name):
			// It is not quoted, since it may be a value that was put in the wrong place.
			return fault.Field(kind, "One of the names is empty or has a sign that it cannot have. Use letters, digits and underscores, or dashes in a header.")
		case seen[key]:
			return fault.Field(kind, "%s is there twice. Remove one.", v.Name)
		case strings.ContainsAny(v.Value, barred):
			return fault.Field(kind, "The value of %s has a line break or a null in it. Remove that.", v.Name)
		}
		seen[key] = true
	}
	return nil
}
