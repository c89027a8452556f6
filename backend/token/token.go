// Package token is what lets another program call over HTTP: a secret that is shown once, of which only the
// hash is kept, and the grants that the user gave it.
package token

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"switchboard/backend/fault"
	"switchboard/backend/op"
	"switchboard/backend/stamp"
)

// Token is a stored token.
type Token struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Hash string `json:"-"`
	// Grants are those given to the token itself. config.yaml can add to them.
	Grants    []op.Grant `json:"grants" gorm:"serializer:json"`
	CreatedAt stamp.Time `json:"createdAt"`
	// UsedAt is the last use, to the minute.
	UsedAt stamp.Time `json:"usedAt,omitzero"`
}

// NewSecret returns 130 random bits, behind a prefix that says what they are.
func NewSecret() string { return "swb_" + rand.Text() }

// Hash returns what is stored for a secret. A secret cannot be guessed, so a fast hash is enough.
func Hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

const maxName = 40

// CleanName returns a name that can be written in config.yaml and on a command line as it is.
func CleanName(name string) (string, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "" || len(name) > maxName || name[0] == '-' || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" {
		return "", fault.Field("name", "A token's name is 1 to %d letters, digits, dots, dashes and underscores, such as dashboard.", maxName)
	}
	return name, nil
}

// CleanGrants returns the grants in their usual order, or the fault of the first that does not exist.
func CleanGrants(grants []op.Grant) ([]op.Grant, error) {
	all := op.Anyone.Values()
	for _, grant := range grants {
		if !slices.Contains(all, grant) {
			var names []string
			for _, known := range all {
				names = append(names, string(known))
			}
			return nil, fault.Field("grants", "There is no grant %q. Use any of %s.", grant, strings.Join(names, ", "))
		}
	}
	return op.Among(grants, all), nil
}
