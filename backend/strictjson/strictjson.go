// Package strictjson reads JSON files that people edit. It takes a byte order mark, any line endings and
// stray spaces around text, and refuses everything else that is off, with the line and the field.
package strictjson

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"switchboard/backend/fault"
	"switchboard/backend/prompt"
)

// MaxList is the most items that a list may have. Without it, a small file of {} could fill the memory.
const MaxList = 5000

// Text is the content of a file.
type Text string

func (t Text) body() string { return strings.TrimPrefix(string(t), "\uFEFF") }

var trimmed = json.WithUnmarshalers(json.UnmarshalFromFunc(func(d *jsontext.Decoder, into *string) error {
	if d.PeekKind() != '"' {
		return errors.ErrUnsupported
	}
	token, err := d.ReadToken()
	*into = strings.TrimSpace(token.String())
	return err
}))

// Skim fills in the fields that T has, and passes over the others.
func Skim[T any](t Text) (T, error) { return decode[T](t, trimmed) }

// Decode is Skim that refuses a key which T does not have.
func Decode[T any](t Text) (value T, err error) {
	d := jsontext.NewDecoder(strings.NewReader(t.body()))
	for _, err := d.ReadToken(); err == nil; _, err = d.ReadToken() {
		if kind, n := d.StackIndex(d.StackDepth()); kind == '[' && n > MaxList {
			return value, t.Refuse(path(d.StackPointer().Parent()), "A list can have at most %d items.", MaxList)
		}
	}
	return decode[T](t, trimmed, json.RejectUnknownMembers(true))
}

func decode[T any](t Text, options ...json.Options) (value T, err error) {
	if strings.TrimSpace(t.body()) == "" {
		return value, fault.New(fault.Invalid, "The file is empty.")
	}
	err = json.Unmarshal([]byte(t.body()), &value, options...)
	if wrong, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := t.line(wrong.ByteOffset)
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return value, fault.New(fault.Invalid, "The file is cut short: it ends on line %d, before its JSON does. Copy or save it again.", t.line(int64(len(t.body()))))
		case errors.Is(err, jsontext.ErrDuplicateName):
			return value, refuse(line, path(wrong.JSONPointer), "This key is there twice. Keep one.")
		}
		return value, fault.New(fault.Invalid, "Line %d is not JSON: %s.", line, prompt.Line(fmt.Sprint(wrong.Err), 120))
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		problem := "Switchboard has no such key. Check its spelling, or remove it."
		if !errors.Is(err, json.ErrUnknownName) {
			problem = "This must be " + shape(wrong.GoType) + "."
		}
		return value, refuse(t.line(wrong.ByteOffset), path(wrong.JSONPointer), problem)
	}
	return value, err
}

func shape(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return shape(t.Elem())
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number, without quotes"
	case reflect.Float64:
		return "a number, without quotes"
	case reflect.String:
		return "text in quotes"
	case reflect.Slice:
		return "a list in [ ]"
	default:
		return "an object in { }"
	}
}

// Refuse returns a fault about a field, such as triggers[2].prompt. Its line is the field's, or if the
// file leaves the field out, that of what should hold it.
func (t Text) Refuse(field, format string, args ...any) error {
	want := jsontext.Pointer("/" + strings.NewReplacer("[", "/", "].", "/", "]", "", ".", "/").Replace(field))
	var nearest jsontext.Pointer
	var offset int64
	d := jsontext.NewDecoder(strings.NewReader(t.body()))
	for _, err := d.ReadToken(); err == nil && nearest != want; _, err = d.ReadToken() {
		if d.StackDepth() > strings.Count(string(want), "/")+1 {
			continue
		}
		if at := d.StackPointer(); len(at) > len(nearest) && at.Contains(want) {
			nearest, offset = at, d.InputOffset()
		}
	}
	return refuse(t.line(offset), field, fmt.Sprintf(format, args...))
}

func refuse(line int, field, problem string) error {
	if field == "" {
		return fault.New(fault.Invalid, "Line %d: %s", line, problem)
	}
	return fault.Field(field, "Line %d, %s: %s", line, field, prompt.Line(problem, 500))
}

func (t Text) line(offset int64) int {
	return 1 + strings.Count(t.body()[:min(int(offset), len(t.body()))], "\n")
}

func path(pointer jsontext.Pointer) string {
	var out strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			out.WriteString("[" + token + "]")
		} else {
			out.WriteString("." + token)
		}
	}
	return prompt.Line(strings.TrimPrefix(out.String(), "."), 120)
}
