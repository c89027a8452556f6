package card

import (
	"switchboard/backend/github"
	"switchboard/backend/source"
)

// New is UNBUILT.
func New(*github.Hub) source.Source { return source.Hand{} }

// Clean is UNBUILT.
func Clean(f source.CardFilter) (*source.CardFilter, error) { return &f, nil }

// Describe is UNBUILT: what the filter watches, such as "a card moves to In review".
func Describe(source.CardFilter) string { return "cards" }
