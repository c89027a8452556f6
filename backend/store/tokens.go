package store

import (
	"gorm.io/gorm"

	"switchboard/backend/feed"
	"switchboard/backend/token"
)

var tokens = table{name: "tokens", noun: "token", label: "name", command: "token list"}

func (q Queries) tokens() *gorm.DB { return q.db.Table("tokens") }

// Token finds a token by its id, its name or the start of its id.
func (q Queries) Token(ref string) (token.Token, error) {
	return byRef[token.Token](q, tokens, q.tokens, ref, "")
}

// TokenNamed finds the token with exactly that name.
func (q Queries) TokenNamed(name string) (token.Token, bool, error) {
	return first[token.Token](q.tokens().Where("name = ?", name))
}

// TokenByHash finds the token whose secret has that hash.
func (q Queries) TokenByHash(hash string) (token.Token, bool, error) {
	return first[token.Token](q.tokens().Where("hash = ?", hash))
}

// Tokens lists a page of tokens.
func (q Queries) Tokens(page Page) (List[token.Token], error) {
	return paged[token.Token](q, tokens, q.tokens(), page)
}

// SaveToken adds or changes a token.
func (tx *Tx) SaveToken(t token.Token) error {
	tx.Touch(feed.Tokens, t.ID)
	return tx.db.Save(&t).Error
}

// NoteTokenUse stores that a token has just been used.
func (tx *Tx) NoteTokenUse(id string) error {
	tx.Touch(feed.Tokens, id)
	return tx.db.Exec("UPDATE tokens SET used_at = ? WHERE id = ?", tx.Now, id).Error
}

// DeleteToken forgets a token.
func (tx *Tx) DeleteToken(id string) error {
	tx.Touch(feed.Tokens, id)
	return tx.db.Exec("DELETE FROM tokens WHERE id = ?", id).Error
}
