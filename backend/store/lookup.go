package store

import (
	"strings"

	"gorm.io/gorm"

	"switchboard/backend/fault"
)

// Page asks for the newest records, or for those before the one with a given id.
type Page struct {
	// Limit is 100 when it is zero.
	Limit  int    `json:"limit,omitzero"`
	Before string `json:"before,omitzero"`
}

// List is one page of records, newest first.
type List[T any] struct {
	Items []T `json:"items"`
	// More is true when older records follow.
	More bool `json:"more"`
}

const (
	defaultLimit = 100
	maxLimit     = 10_000
)

// table says how people refer to one kind of record.
type table struct {
	name string
	noun string
	// label is the column that holds a name which stands for the id, if there is one.
	label string
	// command lists the records.
	command string
}

func (p Page) size() (int, error) {
	switch {
	case p.Limit == 0:
		return defaultLimit, nil
	case p.Limit < 0 || p.Limit > maxLimit:
		return 0, fault.Field("limit", "A page cannot have %d records. Use a limit from 1 to %d.", p.Limit, maxLimit)
	}
	return p.Limit, nil
}

func paged[T any](q Queries, t table, rows *gorm.DB, page Page) (List[T], error) {
	size, err := page.size()
	if err != nil {
		return List[T]{}, err
	}
	if page.Before != "" {
		id, err := q.resolve(t, page.Before, "")
		if err != nil {
			return List[T]{}, err
		}
		rows = rows.Where(t.name+".seq < (SELECT seq FROM "+t.name+" WHERE id = ?)", id)
	}
	items, err := all[T](rows.Order(t.name + ".seq DESC").Limit(size + 1))
	return List[T]{Items: items[:min(size, len(items))], More: len(items) > size}, err
}

// resolve finds the id that ref stands for among the records that meet the condition: the id itself, a
// name, or the start of an id, whichever first fits exactly one.
func (q Queries) resolve(t table, ref, condition string) (string, error) {
	ref = strings.TrimSpace(ref)
	if ref == "" {
		return "", fault.New(fault.Invalid, "Say which %s. `switchboard %s` shows them.", t.noun, t.command)
	}
	rows := func() *gorm.DB { return q.db.Table(t.name).Where(condition).Limit(4) }
	tries := []*gorm.DB{rows().Where("id = ?", ref)}
	if t.label != "" {
		tries = append(tries, rows().Where(t.label+" = ? COLLATE NOCASE", ref))
	}
	prefix := strings.ToLower(ref)
	for _, try := range append(tries, rows().Where("id >= ? AND id < ?", prefix, prefix+"~")) {
		var ids []string
		if err := try.Pluck("id", &ids).Error; err != nil {
			return "", err
		}
		if len(ids) == 1 {
			return ids[0], nil
		}
		if len(ids) > 1 {
			return "", fault.New(fault.Invalid, "%q fits more than one %s (%s). Use the id.", ref, t.noun, strings.Join(ids, ", "))
		}
	}
	return "", t.missing(ref)
}

func (t table) missing(ref string) error {
	return fault.New(fault.NotFound, "There is no %s %q. `switchboard %s` shows them.", t.noun, ref, t.command)
}

// byRef loads the record that ref stands for. The engine's own calls pass ids, which take one query.
func byRef[T any](q Queries, t table, rows func() *gorm.DB, ref, condition string) (T, error) {
	item, ok, err := first[T](rows().Where(t.name+".id = ?", ref).Where(condition))
	if ok || err != nil {
		return item, err
	}
	id, err := q.resolve(t, ref, condition)
	if err != nil {
		return item, err
	}
	if item, ok, err = first[T](rows().Where(t.name+".id = ?", id)); err == nil && !ok {
		err = t.missing(ref)
	}
	return item, err
}

func all[T any](rows *gorm.DB) ([]T, error) {
	var items []T
	err := rows.Find(&items).Error
	return items, err
}

func first[T any](rows *gorm.DB) (item T, ok bool, err error) {
	items, err := all[T](rows.Limit(1))
	if len(items) == 0 {
		return item, false, err
	}
	return items[0], true, err
}

func count(rows *gorm.DB) (int, error) {
	var n int64
	err := rows.Count(&n).Error
	return int(n), err
}
