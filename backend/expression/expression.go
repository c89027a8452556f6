// Package expression compiles and runs the expressions that users write, in the language of expr-lang.org.
// What does not compile is refused with a caret, and a run has no effects and ends soon whatever it is given.
package expression

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"switchboard/backend/fault"
)

const (
	longest = 4000 // characters
	// A run cannot be cancelled, so every turn of a loop asks whether it may go on. Time catches the few turns that are dear.
	mostTurns  = 1_000_000
	longestRun = time.Second
	// turn is no name that a user can type.
	turn = "loop turn"
	// longestCause keeps a resource's content, which some errors quote, from filling the screen.
	longestCause = 200
)

// Program is a compiled expression over an environment E: a struct whose fields have `expr:"name"` tags, or a map.
type Program[E any] struct {
	code  *vm.Program
	names []string

	mu       sync.Mutex // held for a run, whose budget is below
	turns    int
	deadline time.Time
}

// Bool compiles an expression that gives true or false. sample gives the names and their types. A refusal is a
// fault about field, and its last two lines are the line at fault and a caret under it.
func Bool[E any](field, text string, sample E) (*Program[E], error) {
	switch {
	case strings.TrimSpace(text) == "":
		return nil, fault.Field(field, "The expression is empty. Write one.")
	case utf8.RuneCountInString(text) > longest:
		return nil, fault.Field(field, "The expression is longer than %d characters. Shorten it.", longest)
	}
	p := &Program[E]{}
	var err error
	p.code, err = expr.Compile(text, expr.AsBool(), expr.Env(sample),
		expr.Function(turn, p.spend), expr.Patch(meter{&p.names}),
		// The optimiser rewrites loops by their shape. uniq compares all pairs, out of the meter's sight.
		expr.Optimize(false), expr.DisableBuiltin("uniq"))
	if err == nil {
		return p, nil
	}
	at, ok := errors.AsType[*file.Error](err)
	if !ok {
		at = &file.Error{Message: strings.Replace(err.Error(), "expected bool, but got", "it must give true or false, but gives", 1), Line: 1}
	}
	lines := strings.Split(text, "\n")
	line := strings.ReplaceAll(lines[min(max(at.Line, 1), len(lines))-1], "\t", " ")
	return nil, fault.Field(field, "The expression does not compile: %s.\n%s\n%s^", at.Message, line, strings.Repeat(" ", at.Column))
}

// meter makes each turn of a loop call turn first, and notes the names that are used.
type meter struct{ names *[]string }

func (m meter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		n.Node = &ast.SequenceNode{Nodes: []ast.Node{&ast.CallNode{Callee: &ast.IdentifierNode{Value: turn}}, n.Node}}
	case *ast.IdentifierNode:
		*m.names = append(*m.names, n.Value)
	}
}

func (p *Program[E]) spend(...any) (any, error) {
	if p.turns++; p.turns > mostTurns || time.Now().After(p.deadline) {
		return nil, errors.New("its loops take too long")
	}
	return true, nil
}

// Uses reports whether the expression names a part of the environment, so that one that is dear need not be made.
func (p *Program[E]) Uses(name string) bool {
	return slices.Contains(p.names, name) || slices.Contains(p.names, "$env")
}

// Holds runs the expression. An error, which is an Invalid fault, means unknown: neither true nor false.
func (p *Program[E]) Holds(env E) (bool, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.turns, p.deadline = 0, time.Now().Add(longestRun)
	value, err := expr.Run(p.code, env)
	if err == nil {
		return value == true, nil
	}
	cause, wayOut := err.Error(), ""
	if at, ok := errors.AsType[*file.Error](err); ok {
		cause = at.Message
	}
	if strings.HasSuffix(cause, "from <nil>") {
		wayOut = " Write ?. before a key whose parent may be missing."
	}
	return false, fault.New(fault.Invalid, "The expression failed: %.*s.%s", longestCause, cause, wayOut)
}
