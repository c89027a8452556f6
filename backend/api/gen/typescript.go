package main

import (
	"encoding"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/pipeline"
	"switchboard/backend/source"
	"switchboard/backend/trigger"
)

// declarations collects the named TypeScript types that the operations reach.
type declarations struct {
	code   map[string]string
	owners map[string]reflect.Type
}

func typescript(specs []op.Spec) []byte {
	d := declarations{map[string]string{}, map[string]reflect.Type{}}
	d.of(reflect.TypeFor[feed.Batch]())
	d.of(reflect.TypeFor[fault.Error]())
	var signatures, table, fields strings.Builder
	for _, spec := range specs {
		fmt.Fprintf(&signatures, "  /** %s */\n  %q: { in: %s; out: %s };\n", spec.Summary, spec.Name, d.of(spec.In), d.of(spec.Out))
		service, method := bound(spec)
		fmt.Fprintf(&table, "  %q: { service: %q, method: %q, query: %t, topics: [%s] },\n",
			spec.Name, service, method, spec.Query, quoted(reflect.ValueOf(spec.Topics), ", "))
	}
	for _, kind := range source.Kind("").Values() {
		fmt.Fprintf(&fields, "  %s: [%s],\n", kind, quoted(reflect.ValueOf(kind.Fields()), ", "))
	}
	var out strings.Builder
	out.WriteString(header)
	for _, name := range slices.Sorted(maps.Keys(d.code)) {
		out.WriteString(d.code[name] + "\n")
	}
	fmt.Fprintf(&out, "export interface Operations {\n%s}\n\n", &signatures)
	fmt.Fprintf(&out, "export const operations = {\n%s} as const;\n\n", &table)
	fmt.Fprintf(&out, "/** What a prompt may name as {{event.NAME}}. */\nexport const eventFields = {\n%s} as const;\n\n", &fields)
	fmt.Fprintf(&out, "export const triggerLimits = { atOnce: %d, mostAtOnce: %d, mayWait: %d, mostMayWait: %d, mostFollowUps: %d } as const;\n",
		trigger.DefaultAtOnce, trigger.MostAtOnce, trigger.DefaultMayWait, trigger.MostMayWait, trigger.MostFollowUps)
	fmt.Fprintf(&out, "\nexport const pipelineLimits = { mostSteps: %d, mostRounds: %d, timeoutSeconds: %d } as const;\n",
		pipeline.MostSteps, pipeline.MostRounds, pipeline.DefaultTimeout)
	labels := trigger.DefaultStateLabels()
	fmt.Fprintf(&out, "\nexport const defaultStateLabels: StateLabels = { working: %q, needsInput: %q, prOpen: %q, failed: %q };\n",
		labels.Working, labels.NeedsInput, labels.PROpen, labels.Failed)
	return []byte(out.String())
}

func quoted(list reflect.Value, separator string) string {
	words := make([]string, list.Len())
	for i := range words {
		words[i] = strconv.Quote(list.Index(i).String())
	}
	return strings.Join(words, separator)
}

func (d declarations) of(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		return d.of(t.Elem())
	}
	if t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) || t == reflect.TypeFor[[]byte]() {
		return "string"
	}
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64, reflect.Uint64, reflect.Float64:
		return "number"
	case reflect.Map:
		return "Record<string, " + d.of(t.Elem()) + ">"
	case reflect.Slice:
		return d.of(t.Elem()) + "[]"
	case reflect.String:
		values := reflect.Zero(t).MethodByName("Values")
		if !values.IsValid() {
			return "string"
		}
		return d.declare(t, func(name string) string {
			return fmt.Sprintf("export type %s = %s;\n", name, quoted(values.Call(nil)[0], " | "))
		})
	case reflect.Struct:
		switch {
		case t.NumField() == 0:
			return "Record<string, never>"
		case strings.Contains(t.Name(), "["):
			return "{ " + strings.Join(d.fields(t), " ") + " }"
		}
		return d.declare(t, func(name string) string {
			return fmt.Sprintf("export interface %s {\n  %s\n}\n", name, strings.Join(d.fields(t), "\n  "))
		})
	default:
		panic("no TypeScript type for " + t.String())
	}
}

// vague names mean little without their package.
var vague = []string{"Kind", "State", "Error", "Event", "Info", "Item", "File", "Group", "GroupName", "ItemKind", "Option",
	"Request", "Result", "Image", "Window", "Change", "Batch", "Context", "Draft", "Filter", "Identity", "Page", "Start", "Step", "Definition", "Pass", "Review"}

func (d declarations) declare(t reflect.Type, write func(name string) string) string {
	name := t.Name()
	if slices.Contains(vague, name) {
		name = capital(path.Base(t.PkgPath())) + name
	}
	switch owner, known := d.owners[name]; {
	case !known:
		d.owners[name] = t
		d.code[name] = write(name)
	case owner != t:
		panic(fmt.Sprintf("%s and %s would both be %s in TypeScript", owner, t, name))
	}
	return name
}

func (d declarations) fields(t reflect.Type) []string {
	var lines []string
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-" || !field.IsExported():
		case name == "" && field.Anonymous:
			lines = append(lines, d.fields(field.Type)...)
		case name == "":
			panic(t.String() + "." + field.Name + " has no JSON name")
		case options == "omitzero":
			lines = append(lines, fmt.Sprintf("%s?: %s;", name, d.of(field.Type)))
		default:
			lines = append(lines, fmt.Sprintf("%s: %s;", name, d.of(field.Type)))
		}
	}
	return lines
}
