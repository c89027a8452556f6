package main

import (
	"bytes"
	"fmt"
	"go/format"
	"strings"

	"switchboard/backend/op"
)

// bound returns the Wails service and method of an operation: "sessions.start" is Sessions.Start.
func bound(spec op.Spec) (service, method string) {
	service, method, _ = strings.Cut(spec.Name, ".")
	return capital(service) + "Service", capital(method)
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// services writes the bound services. JSON passes through them as it is, since the table decodes it.
func services(specs []op.Spec) ([]byte, error) {
	var code, list bytes.Buffer
	code.WriteString(header + `package app

import "encoding/json"

// invoke runs an operation for the window.
type invoke func(name string, in json.RawMessage) (json.RawMessage, error)
`)
	last := ""
	for _, spec := range specs {
		service, method := bound(spec)
		if service != last {
			fmt.Fprintf(&code, "\n// %[1]s is bound to the window.\ntype %[1]s struct{ call invoke }\n", service)
			fmt.Fprintf(&list, "&%s{call},\n", service)
			last = service
		}
		fmt.Fprintf(&code, "\n// %s %s\nfunc (s *%s) %[1]s(in json.RawMessage) (json.RawMessage, error) {\nreturn s.call(%[4]q, in)\n}\n",
			method, strings.ToLower(spec.Summary[:1])+spec.Summary[1:], service, spec.Name)
	}
	fmt.Fprintf(&code, "\nfunc services(call invoke) []any {\nreturn []any{\n%s}\n}\n", &list)
	return format.Source(code.Bytes())
}
