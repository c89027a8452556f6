package store

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gorm.io/gorm"

	"switchboard/backend/fault"
	"switchboard/backend/session"
)

const (
	maxQuery = 200
	// trigram is the shortest text that the index can find.
	trigram = 3
)

// Search finds the sessions whose title, or one of whose messages, has every word of the query. Titles come first.
func (q Queries) Search(query string, limit int) (List[session.Hit], error) {
	size, err := Page{Limit: limit}.size()
	if err != nil {
		return List[session.Hit]{}, err
	}
	if utf8.RuneCountInString(query) > maxQuery {
		return List[session.Hit]{}, fault.Field("query", "A search can have at most %d characters.", maxQuery)
	}
	words := strings.Fields(strings.ToValidUTF8(strings.ReplaceAll(query, "\x00", " "), " "))
	if len(words) == 0 {
		return List[session.Hit]{}, nil
	}
	matches, err := q.matchTitles(words, size+1)
	if err == nil {
		matches, err = q.matchMessages(words, size+1, matches)
	}
	if err != nil {
		return List[session.Hit]{}, err
	}
	hits, err := q.hits(matches[:min(size, len(matches))], words)
	return List[session.Hit]{Items: hits, More: len(matches) > size}, err
}

type match struct {
	SessionID string
	Seq       int64
}

// narrow makes rows check a column for the words that are too short for an index, and returns the index's query for the rest.
func narrow(rows *gorm.DB, column string, words []string) (*gorm.DB, string) {
	var phrases []string
	for _, word := range words {
		if utf8.RuneCountInString(word) < trigram {
			rows = rows.Where("instr(lower("+column+"), lower(?))", word)
			continue
		}
		// Quoted, a word is never the index's own syntax.
		phrases = append(phrases, `"`+strings.ReplaceAll(word, `"`, `""`)+`"`)
	}
	return rows, strings.Join(phrases, " ")
}

func (q Queries) matchTitles(words []string, limit int) ([]match, error) {
	rows, phrases := narrow(q.db.Select("s.id AS session_id").Where("s.deleted_at = 0").Limit(limit), "s.title", words)
	if phrases == "" {
		return all[match](rows.Table("sessions s").Order("s.seq DESC"))
	}
	return all[match](rows.Table("title_words").Joins("CROSS JOIN sessions s ON s.seq = title_words.rowid").
		Where("title_words MATCH ?", phrases).Order("title_words.rowid DESC"))
}

// matchMessages walks the index from the newest message and stops as soon as it has enough sessions.
func (q Queries) matchMessages(words []string, limit int, matches []match) ([]match, error) {
	rows := q.db.Table("message_words").Select("m.session_id, m.seq").
		Joins("CROSS JOIN messages m ON m.seq = message_words.rowid").
		Joins("CROSS JOIN sessions s ON s.id = m.session_id AND s.deleted_at = 0").Order("message_words.rowid DESC")
	rows, phrases := narrow(rows, "m.text", words)
	if phrases == "" || len(matches) >= limit {
		return matches, nil
	}
	cursor, err := rows.Where("message_words MATCH ?", phrases).Rows()
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	listed := map[string]bool{}
	for _, m := range matches {
		listed[m.SessionID] = true
	}
	for len(matches) < limit && cursor.Next() {
		var m match
		if err := cursor.Scan(&m.SessionID, &m.Seq); err != nil {
			return nil, err
		}
		if !listed[m.SessionID] {
			listed[m.SessionID] = true
			matches = append(matches, m)
		}
	}
	return matches, cursor.Err()
}

func (q Queries) hits(matches []match, words []string) ([]session.Hit, error) {
	var ids []string
	var seqs []int64
	for _, m := range matches {
		ids, seqs = append(ids, m.SessionID), append(seqs, m.Seq)
	}
	found, err := all[session.Session](q.sessions().Where("sessions.id IN ?", ids))
	if err != nil {
		return nil, err
	}
	texts, err := all[session.Message](q.db.Select("seq, text").Where("seq IN ?", seqs))
	if err != nil {
		return nil, err
	}
	longest := slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })
	word := regexp.MustCompile("(?i)" + regexp.QuoteMeta(longest))
	byID, snippets := map[string]session.Session{}, map[int64]string{}
	for _, s := range found {
		byID[s.ID] = s
	}
	for _, m := range texts {
		snippets[m.Seq] = snippet(m.Text, word)
	}
	hits := make([]session.Hit, len(matches))
	for i, m := range matches {
		hits[i] = session.Hit{Session: byID[m.SessionID], Seq: m.Seq, Snippet: snippets[m.Seq]}
	}
	return hits, nil
}

func snippet(text string, word *regexp.Regexp) string {
	const lead, length = 40, 160
	from := 0
	if at := word.FindStringIndex(text); at != nil {
		from = max(0, at[0]-lead)
	}
	to := min(len(text), from+length)
	part := strings.Join(strings.Fields(strings.ToValidUTF8(text[from:to], "")), " ")
	if from > 0 {
		part = "…" + part
	}
	if to < len(text) {
		part += "…"
	}
	return part
}
