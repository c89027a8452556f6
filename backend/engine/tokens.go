package engine

import (
	"cmp"
	"context"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/stamp"
	"switchboard/backend/store"
	"switchboard/backend/token"
)

// CreateToken is a new token.
type CreateToken struct {
	Name string `json:"name"`
	// Grants are what it may do. Without any it may do nothing.
	Grants []op.Grant `json:"grants,omitzero"`
}

// NewToken is a token with its secret.
type NewToken struct {
	token.Token
	// Secret is given this once, and is stored nowhere.
	Secret string `json:"secret"`
}

// GrantToken replaces a token's grants.
type GrantToken struct {
	ID     string     `json:"id"`
	Grants []op.Grant `json:"grants"`
}

// CreateToken makes a token.
func (e *Engine) CreateToken(_ context.Context, in CreateToken) (NewToken, error) {
	name, nameErr := token.CleanName(in.Name)
	grants, err := token.CleanGrants(in.Grants)
	if err := cmp.Or(nameErr, err); err != nil {
		return NewToken{}, err
	}
	return write(e, func(tx *store.Tx) (NewToken, error) {
		if _, taken, err := tx.TokenNamed(name); taken || err != nil {
			return NewToken{}, cmp.Or(err, fault.Field("name", "There is already a token named %s. Pick another name, or revoke that one.", name))
		}
		secret := token.NewSecret()
		t := token.Token{ID: store.NewID(), Name: name, Hash: token.Hash(secret), Grants: grants, CreatedAt: tx.Now}
		return NewToken{t, secret}, tx.SaveToken(t)
	})
}

// Tokens lists tokens.
func (e *Engine) Tokens(_ context.Context, in store.Page) (store.List[token.Token], error) {
	return e.store.Tokens(in)
}

// GrantToken replaces a token's grants, from its next call on.
func (e *Engine) GrantToken(_ context.Context, in GrantToken) (token.Token, error) {
	return write(e, func(tx *store.Tx) (token.Token, error) {
		t, err := tx.Token(in.ID)
		if err == nil {
			t.Grants, err = token.CleanGrants(in.Grants)
		}
		if err != nil {
			return t, err
		}
		return t, tx.SaveToken(t)
	})
}

// RevokeToken ends a token, and whatever is under way with it.
func (e *Engine) RevokeToken(_ context.Context, in Ref) (token.Token, error) {
	return write(e, func(tx *store.Tx) (token.Token, error) {
		t, err := tx.Token(in.ID)
		if err != nil {
			return t, err
		}
		return t, tx.DeleteToken(t.ID)
	})
}

// UseToken runs work with a context whose calls are those of the secret's holder, and which ends if the token
// is revoked. It reports false, and runs nothing, if no token has that secret.
func (e *Engine) UseToken(ctx context.Context, secret string, work func(context.Context)) (bool, error) {
	// Subscribing comes first, so that no revocation falls between the two.
	changes := e.Feed().Subscribe(feed.Tokens)
	defer changes.Close()
	changes.Take()
	t, found, err := e.store.TokenByHash(token.Hash(secret))
	if !found {
		return false, err
	}
	if stamp.Of(e.clock.Now()).Sub(t.UsedAt) >= time.Minute {
		if err := e.store.Jot(func(tx *store.Tx) error { return tx.NoteTokenUse(t.ID) }); err != nil {
			e.log.Warn("a token's use was not noted", "token", t.Name, "error", err)
		}
	}
	ctx, end := context.WithCancel(principal.With(ctx, principal.Token(t.Name)))
	defer end()
	go func() {
		defer end()
		for valid := true; valid; _, valid, _ = e.store.TokenByHash(t.Hash) {
			if _, err := changes.Next(ctx); err != nil {
				return
			}
		}
	}()
	work(ctx)
	return true, nil
}
