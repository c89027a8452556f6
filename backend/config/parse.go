package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"switchboard/backend/fault"
	"switchboard/backend/op"
	"switchboard/backend/prompt"
)

// MaxFileBytes is the size limit of config.yaml.
const MaxFileBytes = 64 << 10

// The parser keeps the whole path of every node, so its memory grows with the depth and the length of keys.
const (
	maxDepth  = 10
	maxIndent = 40
	maxKey    = 250
)

func refuse(line int, format string, args ...any) error {
	return fault.New(fault.Invalid, "%s, line %d: %s", FileName, line, fmt.Sprintf(format, args...))
}

// Parse reads the text of config.yaml. Its faults name the line.
func Parse(data []byte) (*File, error) {
	if len(data) > MaxFileBytes {
		return nil, fault.New(fault.Invalid, "%s is larger than the limit of 64 KB. Shorten it.", FileName)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(string(data), "\uFEFF"))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, refuse(i+1, "This is not UTF-8 text. Save the file as UTF-8.")
		}
	}
	tokens := lexer.Tokenize(text)
	if err := checkTokens(tokens); err != nil {
		return nil, err
	}
	tree, err := parser.Parse(tokens, 0)
	if wrong, ok := errors.AsType[yaml.Error](err); ok && wrong.GetToken() != nil {
		return nil, refuse(wrong.GetToken().Position.Line, "This is not valid YAML (%s). %s", prompt.Line(wrong.GetMessage(), 120), likelyCause(text))
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s is not valid YAML: %s.", FileName, prompt.Line(err.Error(), 120))
	}
	file, read := &File{}, reader{}
	for _, doc := range tree.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
			continue
		}
		if len(read) > 0 {
			return nil, refuse(doc.Body.GetToken().Position.Line, "A second document begins here. Remove the --- above it.")
		}
		if err := read.into(reflect.ValueOf(file).Elem(), doc.Body, ""); err != nil {
			return nil, err
		}
	}
	if err := file.check(); err != nil {
		path := strings.TrimPrefix(fault.From(err).Field, ".")
		return nil, refuse(read.line(path), "%s: %s", short(path), err)
	}
	return file, nil
}

// likelyCause names what an editor does not show.
func likelyCause(text string) string {
	switch {
	case strings.Contains(text, "\n\t"):
		return "The file is indented with tabs. Use spaces."
	case strings.Contains(text, "\u00a0"):
		return "The file has no-break spaces, as text from a web page does. Type plain ones."
	}
	return "Check the indentation, quotes and brackets here and just above."
}

// checkTokens refuses what would make a small file large.
func checkTokens(tokens token.Tokens) error {
	open := 0
	for _, t := range tokens {
		switch t.Type {
		case token.AnchorType, token.AliasType, token.MergeKeyType, token.TagType, token.MappingKeyType:
			return refuse(t.Position.Line, "Anchors, aliases and tags are not read. Write the value out, and put quotes around text that begins with %s.", short(t.Value))
		case token.SequenceStartType, token.MappingStartType:
			open++
		case token.SequenceEndType, token.MappingEndType:
			open = max(0, open-1)
		case token.MappingValueType:
			if t.Prev != nil && len(t.Prev.Value) > maxKey {
				return refuse(t.Position.Line, "A key can have at most %d characters.", maxKey)
			}
		default:
		}
		opensBlock := t.Type == token.SequenceEntryType || (open == 0 && t.Next != nil && t.Next.Type == token.MappingValueType)
		if open > maxDepth || (opensBlock && t.Position.Column > maxIndent) {
			return refuse(t.Position.Line, "This is nested too deeply. `switchboard config example` shows the shape.")
		}
	}
	return nil
}

// reader holds the line of each key that it has read, by path. The library's decoder would name Go types,
// and neither the valid keys nor the line of a value that is checked later.
type reader map[string]int

func (r reader) line(path string) int {
	for r[path] == 0 && strings.Contains(path, ".") {
		path = path[:strings.LastIndex(path, ".")]
	}
	return max(1, r[path])
}

func (r reader) into(v reflect.Value, node ast.Node, path string) error {
	wrong := func(format string, args ...any) error {
		return refuse(node.GetToken().Position.Line, "The value of %s %s", short(orFile(path)), fmt.Sprintf(format, args...))
	}
	if node.Type() == ast.NullType {
		return nil
	}
	switch v.Kind() {
	case reflect.Bool:
		flag, ok := node.(*ast.BoolNode)
		if !ok {
			return wrong("must be true or false.")
		}
		v.SetBool(flag.Value)
	case reflect.String:
		text, ok := scalar(node)
		if !ok {
			return wrong("must be text. Put quotes around it if it has brackets or a colon and a space.")
		}
		if valid := enum(v.Type()); valid != nil && !slices.Contains(valid, text) {
			return wrong("cannot be %q. Use %s.", short(text), oneOf(valid))
		}
		v.SetString(text)
	case reflect.Slice:
		list, ok := node.(*ast.SequenceNode)
		if !ok {
			return wrong("must be a list, such as [one, two].")
		}
		v.Set(reflect.MakeSlice(v.Type(), len(list.Values), len(list.Values)))
		for i, item := range list.Values {
			if err := r.into(v.Index(i), item, path); err != nil {
				return err
			}
		}
	default:
		mapping, ok := node.(*ast.MappingNode)
		if !ok {
			return wrong("must be lines of `key: value`, with a space after the colon.")
		}
		for _, pair := range mapping.Values {
			if err := r.pair(v, pair, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func orFile(path string) string {
	if path == "" {
		return "the file"
	}
	return path
}

func (r reader) pair(v reflect.Value, pair *ast.MappingValueNode, parent string) error {
	key, _ := scalar(pair.Key)
	path, line := strings.TrimPrefix(parent+"."+key, "."), pair.Key.GetToken().Position.Line
	if r[path] != 0 {
		return refuse(line, "%s is also on line %d. Keep one.", short(path), r[path])
	}
	r[path] = line
	if v.Kind() == reflect.Map {
		if v.IsNil() {
			v.Set(reflect.MakeMap(v.Type()))
		}
		value := reflect.New(v.Type().Elem()).Elem()
		err := r.into(value, pair.Value, path)
		v.SetMapIndex(reflect.ValueOf(key), value)
		return err
	}
	var keys []string
	for field := range v.Type().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if keys = append(keys, name); name == key {
			return r.into(v.FieldByIndex(field.Index), pair.Value, path)
		}
	}
	return refuse(line, "There is no key %q in %s. Use %s.", short(key), short(orFile(parent)), oneOf(keys))
}

// scalar returns a value as it was written, so that a model named 4.10 is not read as a number.
func scalar(node ast.Node) (string, bool) {
	if block, ok := node.(*ast.LiteralNode); ok {
		return strings.TrimSpace(block.Value.Value), true
	}
	// In a list between braces, the library takes config:write for a key and its value.
	if split, ok := node.(*ast.MappingNode); ok && len(split.Values) == 1 && split.Values[0].Value.Type() != ast.NullType {
		key, value := split.Values[0].Key.GetToken(), split.Values[0].Value
		if text, ok := scalar(value); ok && strings.HasPrefix(value.GetToken().Origin, text) {
			return key.Value + ":" + text, true
		}
	}
	_, ok := node.(ast.ScalarNode)
	return strings.TrimSpace(node.GetToken().Value), ok
}

// enum returns the values of a type that has only a few.
func enum(t reflect.Type) []string {
	switch zero := reflect.Zero(t).Interface().(type) {
	case ProviderType:
		return asStrings(zero.Values())
	case op.Grant:
		return asStrings(zero.Values())
	}
	return nil
}
