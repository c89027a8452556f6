// Package stepfile reads a macro's steps from a JSON or YAML file that a person wrote. Text stays as it was
// typed, so 007 and 1.10 are not made numbers, and whatever is off is refused with its line.
package stepfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"switchboard/backend/fault"
	"switchboard/backend/macro"
	"switchboard/backend/prompt"
)

const (
	maxBytes = 1 << 20
	// The parser's time grows faster than the nesting and the number of nodes.
	maxMarks = 20_000
	maxOpen  = 2000
)

// Read returns the steps of a file: a list, one step alone, or an object with the list under "steps", as
// `macro show --json` prints it. They are not clean yet.
func Read(file io.Reader) ([]macro.Step, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	count := func(marks ...string) (n int) {
		for _, mark := range marks {
			n += bytes.Count(data, []byte(mark))
		}
		return n
	}
	switch {
	case err != nil:
		return nil, fault.New(fault.Invalid, "The steps cannot be read: %v.", err)
	case len(data) > maxBytes || count("\n", ",", "- ", ": ") > maxMarks || count("[", "{") > maxOpen:
		return nil, fault.New(fault.Invalid, "The file is too large to be a macro's steps. The limits are 1 MB and 20,000 lines or items.")
	case !utf8.Valid(data):
		return nil, fault.New(fault.Invalid, "The file of steps is not UTF-8 text. Save it as UTF-8.")
	}
	root, err := parse(data)
	if err != nil {
		return nil, err
	}
	if pairs, ok := root.(*ast.MappingNode); ok {
		if i := slices.IndexFunc(pairs.Values, func(p *ast.MappingValueNode) bool { return fold(p.Key.GetToken().Value) == "steps" }); i >= 0 {
			root = pairs.Values[i].Value
		}
	}
	items := []ast.Node{root}
	if list, ok := root.(*ast.SequenceNode); ok {
		items = list.Values
	}
	steps := make([]macro.Step, len(items))
	for i, item := range items {
		if err := decode(item, reflect.ValueOf(&steps[i]).Elem()); err != nil {
			return nil, err
		}
	}
	if len(steps) == 0 {
		return nil, errEmpty
	}
	return steps, nil
}

var errEmpty = fault.New(fault.Invalid, "The file has no steps. Write a list of them, such as [{kind: notify, title: Hello}].")

func parse(data []byte) (ast.Node, error) {
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if json.Valid(data) {
		// In JSON a tab can only be a space between tokens, which YAML is fussier about.
		data = bytes.ReplaceAll(data, []byte("\t"), []byte(" "))
	}
	tokens := lexer.Tokenize(string(data))
	for _, each := range tokens {
		if each.Type == token.CommentType && strings.HasPrefix(each.Value, "{{") {
			return nil, fault.New(fault.Invalid, "Line %d: YAML takes #{{ for the start of a comment, and would drop the rest. Put quotes around the text.", each.Position.Line)
		}
	}
	file, err := parser.Parse(tokens, 0)
	if wrong, ok := errors.AsType[yaml.Error](err); ok && wrong.GetToken() != nil {
		line := wrong.GetToken().Position.Line
		return nil, fault.New(fault.Invalid, "Line %d is not JSON or YAML: %s. %s", line, prompt.Line(wrong.GetMessage(), 120), wayOut(data, line))
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "The file is not JSON or YAML: %s.", prompt.Line(err.Error(), 120))
	}
	docs := slices.DeleteFunc(file.Docs, func(doc *ast.DocumentNode) bool {
		return doc.Body == nil || doc.Body.Type() == ast.DirectiveType
	})
	switch len(docs) {
	case 0:
		return nil, errEmpty
	case 1:
		return docs[0].Body, nil
	}
	return nil, refuse(docs[1].Body, "A second document begins here. Put all the steps in one list.")
}

// wayOut guesses what is wrong with a line that does not parse.
func wayOut(data []byte, number int) string {
	lines := strings.Split(string(data), "\n")
	switch line := lines[min(max(number, 1), len(lines))-1]; {
	case strings.HasPrefix(line, "```"):
		return "Remove the lines with ```."
	case strings.HasPrefix(strings.TrimSpace(line), "//"):
		return "A comment begins with #."
	case strings.ContainsAny(line, "\t\u00a0"):
		return "Use plain spaces in place of tabs and no-break spaces."
	}
	return "Check its brackets and indentation, and put quotes around text that begins with {{ or has a colon."
}

func refuse(at ast.Node, format string, args ...any) error {
	return fault.New(fault.Invalid, "Line %d: "+format, append([]any{at.GetToken().Position.Line}, args...)...)
}

// fold makes timeoutSeconds, timeout_seconds and Timeout-Seconds one key.
func fold(key string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(key))
}

func decode(node ast.Node, into reflect.Value) error {
	if node.Type() == ast.NullType && into.Kind() != reflect.Struct {
		return nil
	}
	if into.Kind() == reflect.Struct {
		return decodeObject(node, into)
	}
	if into.Kind() == reflect.Slice {
		list, ok := node.(*ast.SequenceNode)
		if !ok {
			return refuse(node, "This must be a list, such as [a, b].")
		}
		for _, item := range list.Values {
			text, err := scalar(item)
			if err != nil {
				return err
			}
			into.Set(reflect.Append(into, reflect.ValueOf(text)))
		}
		return nil
	}
	text, err := scalar(node)
	switch {
	case err != nil:
		return err
	case into.Kind() == reflect.Int:
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil {
			return refuse(node, "This must be a whole number, without a point or a unit.")
		}
		into.SetInt(int64(n))
	case into.Kind() == reflect.Bool:
		on, ok := map[string]bool{"true": true, "yes": true, "false": false, "no": false}[fold(text)]
		if !ok {
			return refuse(node, "This must be true or false.")
		}
		into.SetBool(on)
	default:
		into.SetString(text)
	}
	return nil
}

func decodeObject(node ast.Node, into reflect.Value) error {
	pairs, ok := node.(*ast.MappingNode)
	if !ok {
		return refuse(node, "This must have keys and values, such as {kind: notify, title: Hello}. Anchors are not read.")
	}
	fields := reflect.VisibleFields(into.Type())
	var seen []string
	for _, pair := range pairs.Values {
		written := pair.Key.GetToken().Value
		key := fold(written)
		i := slices.IndexFunc(fields, func(f reflect.StructField) bool {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			return name != "" && fold(name) == key
		})
		switch {
		case i < 0:
			return refuse(pair.Key, "A step has no key %q. Check its spelling, or remove it.", prompt.Line(written, 60))
		case slices.Contains(seen, key):
			return refuse(pair.Key, "The key %s is there twice. Keep one.", written)
		}
		seen = append(seen, key)
		field := into.FieldByIndex(fields[i].Index)
		var err error
		switch object, isObject := pair.Value.(*ast.MappingNode); {
		case isObject && key == "arguments":
			err = decodeArguments(object, field)
		case isObject && key == "env":
			err = decodeEnv(object, field)
		default:
			err = decode(pair.Value, field)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func decodeEnv(object *ast.MappingNode, into reflect.Value) error {
	for _, pair := range object.Values {
		var value string
		if err := decode(pair.Value, reflect.ValueOf(&value).Elem()); err != nil {
			return err
		}
		into.Set(reflect.Append(into, reflect.ValueOf(pair.Key.GetToken().Value+"="+value)))
	}
	return nil
}

func decodeArguments(object *ast.MappingNode, into reflect.Value) error {
	value, err := jsonValue(object)
	if err != nil {
		return err
	}
	var text strings.Builder
	e := json.NewEncoder(&text)
	e.SetEscapeHTML(false)
	err = e.Encode(value)
	into.SetString(strings.TrimSpace(text.String()))
	return err
}

// jsonValue takes for a number only what JSON would.
func jsonValue(node ast.Node) (_ any, err error) {
	switch n := node.(type) {
	case *ast.MappingNode:
		object := map[string]any{}
		for _, pair := range n.Values {
			if _, plain := pair.Key.(ast.ScalarNode); !plain {
				return nil, refuse(pair.Key, "Put quotes around text that begins with {{.")
			}
			if object[pair.Key.GetToken().Value], err = jsonValue(pair.Value); err != nil {
				return nil, err
			}
		}
		return object, nil
	case *ast.SequenceNode:
		list := make([]any, len(n.Values))
		for i := 0; err == nil && i < len(list); i++ {
			list[i], err = jsonValue(n.Values[i])
		}
		return list, err
	case *ast.NullNode:
		return json.RawMessage("null"), nil
	case *ast.BoolNode:
		return n.Value, nil
	}
	text, err := scalar(node)
	if _, isBlock := node.(*ast.LiteralNode); !isBlock && !strings.ContainsAny(node.GetToken().Origin, `"'`) && json.Valid([]byte(text)) {
		return json.RawMessage(text), err
	}
	return text, err
}

// scalar is a value as it was typed.
func scalar(node ast.Node) (string, error) {
	switch n := node.(type) {
	case *ast.StringNode:
		return n.Value, nil
	case *ast.LiteralNode:
		return n.Value.Value, nil
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.NullNode, *ast.InfinityNode, *ast.NanNode:
		return node.GetToken().Value, nil
	}
	return "", refuse(node, "This must be text. Put quotes around text that begins with {{, [, *, & or !.")
}
