package store

import (
	"switchboard/backend/github"
)

// CardEdits is UNBUILT: the changes that the card tools have made to a subject, which are never events.
func (Queries) CardEdits(string) ([]github.Edit, error) { return nil, nil }
