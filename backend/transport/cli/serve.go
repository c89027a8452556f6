package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"switchboard/backend/fault"
	"switchboard/backend/home"
	"switchboard/backend/principal"
	"switchboard/backend/proc"
	"switchboard/backend/transport/host"
	"switchboard/frontend"
)

// serving is printed once the engine answers.
type serving struct {
	PID  int      `json:"pid"`
	Home home.Dir `json:"home"`
	URL  string   `json:"url,omitzero"`
}

func serve() *cobra.Command {
	var address string
	cmd := streaming("serve", "Run the engine without a window, until it is interrupted", func(c *call) error {
		// An engine picks its programs from the environment, and its address hands out the user's rights.
		if principal.From(c.ctx) != principal.User {
			return fault.New(fault.Forbidden, "An agent may not start the engine. Ask the user to do it, in their own terminal.")
		}
		signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
		if !signal.Ignored(syscall.SIGHUP) { // nohup asks for it to stay ignored
			signals = append(signals, syscall.SIGHUP)
		}
		ctx, stop := signal.NotifyContext(c.ctx, signals...)
		defer stop()
		proc.CollectEarly()
		dir, err := home.Find()
		if err != nil {
			return err
		}
		// The port comes first, so that a bad one starts no agent.
		var web *host.Web
		if c.given("listen") {
			if web, err = host.Listen(ctx, address); err != nil {
				return err
			}
		}
		link, err := host.Run(ctx, dir, Chat{})
		if err != nil {
			return err
		}
		err = c.serveUntil(ctx, dir, link, web)
		stop() // A second signal ends the process at once.
		return errors.Join(err, link.Close())
	})
	cmd.Flags().StringVar(&address, "listen", "", "also serve the app, the HTTP API and MCP on this loopback `ADDR`, such as 127.0.0.1:7777")
	return cmd
}

func (c *call) serveUntil(ctx context.Context, dir home.Dir, link *host.Link, web *host.Web) error {
	if link.Attached {
		return home.ErrLocked
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		<-link.Done()
		cancel()
	}()
	now := serving{PID: os.Getpid(), Home: dir}
	if web != nil {
		now.URL = web.URL
	}
	if err := emit(c, now, showServing); err != nil {
		return err
	}
	if web != nil {
		return web.Serve(ctx, link, frontend.Assets())
	}
	<-ctx.Done()
	return nil
}

func showServing(p *printer, s serving) {
	p.line("Switchboard is running on %s. Press Ctrl-C to stop it.", s.Home)
	if s.URL != "" {
		p.line("Open %s", s.URL)
	}
}
