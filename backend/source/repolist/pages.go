package repolist

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"switchboard/backend/fault"
)

// largestPage is GitHub's limit.
const largestPage = 100

// readBack adds older entries to the first page for as long as wanted says. Pages are numbered from the newest entry, so
// a deletion, or a server that lags, shifts them and would leave a gap. Each page is therefore sized to begin within
// what has been read, and must prove that by having an entry in common with it.
func readBack[E Entry](ctx context.Context, r *Reading, entries []E, wanted func([]E) bool) ([]E, error) {
	for read, next := len(entries), r.First.Next; next != "" && read > 0 && wanted(entries); {
		address, err := url.Parse(r.Path(r.list.address))
		if err != nil {
			return nil, err
		}
		number, size := pageAcross(read)
		query := address.Query()
		query.Set("page", strconv.Itoa(number))
		query.Set("per_page", strconv.Itoa(size))
		address.RawQuery = query.Encode()
		var page []E
		answer, err := r.Client.Get(ctx, address.String(), "", &page)
		if err != nil {
			return nil, err
		}
		// From the page's end, since all of it may be known if new entries have pushed the list along.
		at, joins := -1, -1
		for i := len(page) - 1; i >= 0 && at < 0; i-- {
			joins, at = i, slices.IndexFunc(entries, func(e E) bool { return idOf(e) == idOf(page[i]) })
		}
		if at < 0 {
			return nil, fault.New(fault.Unavailable, "GitHub's list for %s shifted while it was read. The next check reads it again.", r.position.Repo.Name)
		}
		entries, read, next = append(entries, page[joins+1:]...), number*size, answer.Next
	}
	return entries, nil
}

func idOf(e Entry) int64 {
	id, _ := e.Stamp()
	return id
}

// pageAcross picks the page that has the last of so many entries, and as many after it as can be.
func pageAcross(read int) (number, size int) {
	for try := largestPage; try > 0; try-- {
		if n := (read + try - 1) / try; n*try > number*size {
			number, size = n, try
		}
	}
	return number, size
}
