package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"switchboard/backend/store"
)

const pageSize = 100

func limitFlag(cmd *cobra.Command, into *int) {
	cmd.Flags().IntVar(into, "limit", pageSize, "list at most `N`")
}

func checkLimit(limit int) error {
	if limit < 1 {
		return usage("--limit takes a number from 1 up.")
	}
	return nil
}

// paged makes a command that lists one page of records.
func paged[T any](use, short string, run func(*call, store.Page) (store.List[T], error), id func(T) string, show func(*printer, []T)) *cobra.Command {
	var page store.Page
	cmd := streaming(use, short, func(c *call) error {
		if err := checkLimit(page.Limit); err != nil {
			return err
		}
		list, err := run(c, page)
		if err = errors.Join(err, c.release()); err != nil {
			return err
		}
		if err := emit(c, list.Items, show); err != nil {
			return err
		}
		if list.More {
			c.err.line("There are more. Add --before %s for the next ones, or raise --limit.", id(list.Items[len(list.Items)-1]))
		}
		return nil
	})
	limitFlag(cmd, &page.Limit)
	cmd.Flags().StringVar(&page.Before, "before", "", "list those older than this `ID`")
	return cmd
}

// sequence makes a command whose list can be too large to hold, or is still growing. run hands over one item
// at a time, and --json still prints a single array.
func sequence[T any](use, short string, run func(c *call, each func(T) error) error, show func(*printer, T)) *cobra.Command {
	return streaming(use, short, func(c *call) error {
		before := "[\n"
		err := run(c, func(item T) error {
			if err := c.release(); err != nil {
				return err
			}
			if c.json {
				c.out.write(before)
				writeJSON(c.out, item)
				before = ",\n"
			} else {
				show(c.out, item)
			}
			return c.out.failed
		})
		switch {
		case before == ",\n":
			c.out.write("\n]\n")
		case c.json && err == nil:
			c.out.write("[]\n")
		}
		return errors.Join(err, c.out.failed)
	})
}
