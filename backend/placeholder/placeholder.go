// Package placeholder fills {{event.NAME}} and {{steps.NAME}} in a macro's steps and in an Only if. A value is
// always data: what it holds is never looked at again, and each kind of place has its own way to take one.
package placeholder

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"switchboard/backend/fault"
	"switchboard/backend/prompt"
)

const (
	// Content is the name of the text that an event brings, such as a resource's content or a failed job's log.
	Content = "event.content"
	// mostFilled bounds one filled text, however often it names a large value.
	mostFilled = 10 << 20
)

var (
	pattern  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{\s*((?i:event|steps)\.[^{}]*?)\s*\}\}`) })
	mistaken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[^$])(\{\{\s*[\pL_][\pL\d_.-]*\s*\}\})`) })
)

// Ref is one placeholder, such as {{steps.pull.json.head.sha}}.
type Ref struct {
	// Written is the whole placeholder, and Name its first two words in lower case.
	Written, Name string
	// Path has the words after those. It is empty, or "json" and the keys that lead into the value.
	Path []string

	start, end int
}

// Refs lists the placeholders of a text. It leaves GitHub's own ${{ steps.… }} alone.
func Refs(text string) (refs []Ref) {
	for _, at := range pattern().FindAllStringSubmatchIndex(text, -1) {
		words := strings.Split(strings.NewReplacer("?.", ".", "[", ".", "]", "").Replace(text[at[2]:at[3]]), ".")
		ref := Ref{Written: text[at[0]:at[1]], Name: strings.ToLower(words[0] + "." + words[1]), Path: words[2:], start: at[0], end: at[1]}
		if ref.Name == "event.json" {
			ref.Name, ref.Path = Content, append([]string{"json"}, ref.Path...)
		}
		if !strings.HasSuffix(text[:at[0]], "$") || len(ref.Path) == 0 || ref.Path[0] != "outputs" {
			refs = append(refs, ref)
		}
	}
	return refs
}

// EventNames lists what may be named of an event that has these fields.
func EventNames(fields []string) []string {
	names := make([]string, len(fields), len(fields)+1)
	for i, field := range fields {
		names[i] = "event." + field
	}
	return append(names, Content)
}

// Check refuses a placeholder that is not one of names, and what looks like a mistyped one.
func Check(field, text string, names []string) error {
	for _, match := range mistaken().FindAllStringSubmatch(text, -1) {
		if len(Refs(match[2])) == 0 {
			return unknown(field, match[2], names)
		}
	}
	return CheckRefs(field, text, names)
}

// CheckRefs is Check for a text in which other {{ }} are at home, such as a program's own template.
func CheckRefs(field, text string, names []string) error {
	for _, ref := range Refs(text) {
		switch {
		case !slices.Contains(names, ref.Name):
			return unknown(field, ref.Written, names)
		case len(ref.Path) > 0 && ref.Path[0] != "json":
			return fault.Field(field, "%s is not a value. To take a key out of JSON, write {{%s.json.%s}}.", prompt.Line(ref.Written, 80), ref.Name, prompt.Line(strings.Join(ref.Path, "."), 80))
		}
	}
	return nil
}

func unknown(field, written string, names []string) error {
	return fault.Field(field, "%s is not a value here. Use {{%s}}.", prompt.Line(written, 80), strings.Join(names, "}}, {{"))
}

// Values are what placeholders stand for. They are not safe for concurrent use.
type Values struct {
	// Sketch leaves a placeholder that has no value as it was written, where otherwise it is an error.
	Sketch bool

	texts  map[string]string
	parsed map[string]any
}

// OfEvent returns the values of an event's fields.
func OfEvent(fields map[string]string) *Values {
	v := &Values{texts: map[string]string{}, parsed: map[string]any{}}
	for field, text := range fields {
		v.Set("event."+field, text)
	}
	return v
}

// Set gives a name its value. A name is set once.
func (v *Values) Set(name, text string) { v.texts[name] = text }

// Has reports whether a name has a value.
func (v *Values) Has(name string) bool {
	_, ok := v.texts[name]
	return ok
}

// value is a string, unless the placeholder asks for JSON.
func (v *Values) value(ref Ref) (any, error) {
	text, ok := v.texts[ref.Name]
	switch {
	case !ok && v.Sketch:
		return ref.Written, nil
	case !ok:
		return nil, fault.New(fault.Invalid, "%s has no value in this run.", ref.Written)
	case len(ref.Path) == 0:
		return text, nil
	}
	value, ok := v.parsed[ref.Name]
	if !ok {
		var err error
		if value, err = parse(text); err != nil {
			return nil, fault.New(fault.Invalid, "%s has no value, because {{%s}} is not JSON.", ref.Written, ref.Name)
		}
		v.parsed[ref.Name] = value
	}
	for _, key := range ref.Path[1:] {
		if value, ok = child(value, key); !ok {
			return nil, fault.New(fault.Invalid, "%s has no value, because the JSON has no %q there.", ref.Written, key)
		}
	}
	return value, nil
}

func child(parent any, key string) (any, bool) {
	if list, ok := parent.([]any); ok {
		i, err := strconv.Atoi(key)
		if err != nil || i < 0 || i >= len(list) {
			return nil, false
		}
		return list[i], true
	}
	object, _ := parent.(map[string]any)
	value, ok := object[key]
	return value, ok
}

// parse keeps numbers as they were written, since an id can have more digits than a float.
func parse(text string) (value any, err error) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return nil, err
	}
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	err = d.Decode(&value)
	return value, err
}

func encode(value any) (string, error) {
	var out bytes.Buffer
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	err := e.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Text puts each value in its place as it is.
func (v *Values) Text(template string) (string, error) {
	return v.Fill(template, func(_ Ref, text string) string { return text })
}

// Fill puts what wrap makes of each value in its place.
func (v *Values) Fill(template string, wrap func(Ref, string) string) (string, error) {
	var out strings.Builder
	from := 0
	for _, ref := range Refs(template) {
		value, err := v.value(ref)
		text, isText := value.(string)
		if err == nil && !isText {
			text, err = encode(value)
		}
		if err != nil {
			return "", err
		}
		if v.Has(ref.Name) {
			text = wrap(ref, text)
		}
		out.WriteString(template[from:ref.start] + text)
		if from = ref.end; out.Len() > mostFilled {
			return "", errTooLarge
		}
	}
	return out.String() + template[from:], nil
}

var errTooLarge = fault.New(fault.Invalid, "With its values in it, the text is larger than the limit of 10 MB.")

// CheckJSON refuses a template that is not a JSON object with placeholders in its strings alone.
func CheckJSON(field, template string, names []string) error {
	value, err := parse(template)
	if _, isObject := value.(map[string]any); !isObject {
		cause := "they are not in { }"
		if wrong, ok := errors.AsType[*json.SyntaxError](err); ok {
			cause = wrong.Error()
		}
		return fault.Field(field, `The arguments are not a JSON object: %s. Write them as {"name": "{{event.title}}"}, with each value in quotes.`, cause)
	}
	_, err = eachString(value, func(text string) (any, error) { return text, Check(field, text, names) })
	return err
}

// JSON fills the strings of a template that CheckJSON has passed. A string that is one placeholder with .json
// in it becomes that JSON value. Keys are never filled.
func (v *Values) JSON(template string) (string, error) {
	value, err := parse(template)
	if err != nil {
		return "", err
	}
	size := 0
	value, err = eachString(value, func(text string) (any, error) {
		filled, err := v.Text(text)
		if size += len(filled); size > mostFilled {
			return nil, errTooLarge
		}
		if refs := Refs(text); len(refs) == 1 && refs[0].Written == text {
			return v.value(refs[0])
		}
		return filled, err
	})
	if err != nil {
		return "", err
	}
	return encode(value)
}

func eachString(value any, change func(string) (any, error)) (_ any, err error) {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		for i := 0; err == nil && i < len(value); i++ {
			value[i], err = eachString(value[i], change)
		}
	case map[string]any:
		for key, item := range value {
			if value[key], err = eachString(item, change); err != nil {
				break
			}
		}
	}
	return value, err
}
