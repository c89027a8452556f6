package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/git"
	"switchboard/backend/home"
	"switchboard/backend/job"
	"switchboard/backend/job/plugin"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/transport/httpapi"
)

func sessionLabelFlag(cmd *cobra.Command, into *string) {
	cmd.Flags().StringVar(into, "label", os.Getenv(plugin.LabelVariable), "this session's `LABEL`, for the jobs that are kept for it")
}

func watchJobs() *cobra.Command {
	var in engine.JobListener
	cmd := streaming("watch", "Print the waiting jobs, and new ones as they come, one on each line", func(c *call) error {
		if os.Getenv(principal.SessionVariable) != "" {
			return fault.New(fault.Forbidden, "A session that Switchboard started gets no jobs. Watch from a terminal or an agent of your own.")
		}
		dir, err := home.Find()
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(c.ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		if claude, under := plugin.Claude(); under && claude.Alive() {
			ctx, stop = plugin.While(ctx, claude.Alive)
			defer stop()
		}
		c.out.width = 0
		printed := map[string]bool{}
		return followJobs(ctx, dir, in, func() { c.err.line("Switchboard is not running. Jobs will be printed once it is.") }, func(waiting []job.Offered) error {
			for _, offer := range waiting {
				if !printed[offer.ID] {
					printed[offer.ID] = true
					_ = emit(c, offer, func(p *printer, o job.Offered) { p.line("%s", o) })
				}
			}
			return c.out.failed
		})
	})
	projectFilter(cmd, &in.Project)
	sessionLabelFlag(cmd, &in.SessionLabel)
	return cmd
}

// exitWake is the status with which a hook wakes its session.
const exitWake = 2

func jobHook() *cobra.Command {
	var data string
	cmd := streaming("hook", "Wait for a job and wake Claude Code, as the plugin does", func(c *call) (err error) {
		// A panic has the status that wakes, and would buy a turn of the model after every turn.
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("the hook failed: %v", cause)
			}
		}()
		claude, under := plugin.Claude()
		if !under || !plugin.Wanted() {
			return nil
		}
		dir, err := home.At(data)
		if err != nil {
			return err
		}
		listener, err := plugin.Listen(dir, claude)
		if err != nil {
			return err
		}
		ctx, stop := plugin.While(principal.With(c.ctx, principal.Agent), listener.Current)
		defer stop()
		in := engine.JobListener{Folders: []string{os.Getenv("CLAUDE_PROJECT_DIR")}, SessionLabel: os.Getenv(plugin.LabelVariable)}
		if repo, err := git.Open(ctx, in.Folders[0]); err == nil {
			// A worktree also counts as its main checkout.
			in.Folders = []string{repo.Dir, strings.TrimSuffix(repo.CommonDir, string(filepath.Separator)+".git")}
		}
		return followJobs(ctx, dir, in, func() {}, func(waiting []job.Offered) error {
			news, err := listener.News(waiting)
			if len(news) > 0 {
				c.err.block("", job.Summons(news))
				os.Exit(exitWake)
			}
			return err
		})
	})
	cmd.Hidden = true
	cmd.Flags().StringVar(&data, "home", "", "the data `FOLDER`")
	return cmd
}

// followJobs passes on the waiting jobs whenever they may have changed, until ctx ends. It outlasts the engine,
// and calls absent once for each time that there is none. It never holds the data folder itself, which would
// keep the app from starting.
func followJobs(ctx context.Context, dir home.Dir, in engine.JobListener, absent func(), each func([]job.Offered) error) error {
	socket, err := dir.Socket()
	if err != nil {
		return err
	}
	for said := false; ; said = true {
		if client, err := httpapi.Dial(ctx, socket); err == nil {
			err = client.Watch(ctx, func(batch feed.Batch) error {
				if !op.Touches(batch, feed.Jobs, feed.Triggers) {
					return nil
				}
				waiting, err := api.JobOffers.Call(ctx, client, in)
				if err != nil {
					return err
				}
				return each(waiting)
			})
			if err = errors.Join(err, client.Close()); ctx.Err() == nil && !fault.Is(err, fault.NoEngine) {
				return err
			}
			said = false
		}
		if !said && ctx.Err() == nil {
			absent()
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return nil
		}
	}
}
