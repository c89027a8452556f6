package placeholder

import (
	"net/url"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/prompt"
)

const (
	eventURL    = "event.url"
	mostAddress = 8000
)

// Resource fills the address of an MCP resource. A placeholder that opens it is an address already, as
// {{event.uri}} is, and the others are escaped.
func (v *Values) Resource(template string) (string, error) {
	var climbs bool
	address, err := v.Fill(template, func(ref Ref, text string) string {
		if ref.start == 0 {
			return text
		}
		climbs = climbs || text == "." || text == ".."
		escaped := strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
		if ref.Name == "event.repo" {
			return strings.Replace(escaped, "%2F", "/", 1)
		}
		return escaped
	})
	switch {
	case climbs:
		return "", fault.New(fault.Invalid, "A value is only dots, which would lead to another address than the one that was written.")
	case len(address) > mostAddress:
		return "", fault.New(fault.Invalid, "With its values in it, the address is longer than the limit of 8,000 characters.")
	}
	return address, err
}

// CheckWeb refuses a template that is not a web address, or in which a value could pick the host. Only
// {{event.url}} may open it, and Web holds that to GitHub's host.
func CheckWeb(field, template string, names []string) error {
	if err := Check(field, template, names); err != nil {
		return err
	}
	fixed, refs := template, Refs(template)
	if len(refs) > 0 {
		if fixed = template[:refs[0].start]; fixed == "" && refs[0].Name == eventURL && len(refs[0].Path) == 0 {
			return nil
		}
	}
	if _, rest, _ := strings.Cut(fixed, "://"); len(refs) > 0 && !strings.ContainsAny(rest, "/?#") {
		return fault.Field(field, "A value may not pick the site. Write the site out, and put values after it: https://example.com/{{event.title}}.")
	}
	if hostOf(fixed) == "" {
		return fault.Field(field, "%q is not a web address. It must start with https:// or http://, and name a site.", prompt.Line(template, 80))
	}
	return nil
}

// Web fills a template that CheckWeb has passed. github is the host of the event's repository.
func (v *Values) Web(template, github string) (string, error) {
	address, err := v.Resource(template)
	refs := Refs(template)
	if err == nil && len(refs) > 0 && refs[0].start == 0 && v.Has(eventURL) && (github == "" || !strings.EqualFold(hostOf(address), github)) {
		return "", fault.New(fault.Invalid, "%s is not on the project's GitHub, so it is not opened.", prompt.Line(address, 120))
	}
	return address, err
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return u.Host
}
