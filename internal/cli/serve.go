package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/syncline/syncline/internal/api"
	"github.com/syncline/syncline/internal/api/datahub"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/console"
	"github.com/syncline/syncline/internal/hub"
)

func (a *app) serveCommand() *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Keep all sources in step, and offer the API and the console, until stopped",
		Long: `Do what sync does, continuously, until Ctrl-C or SIGTERM. A source that fails is logged and
tried again for as long as it takes. Every other command works beside it.
The API is at the address of "listen" in the config, by default 127.0.0.1:8420, and needs a token.
A browser finds the console at the same address.
A config that has only flows with "from" has no API. If it has "listen", the probes are there, and the metrics for "metrics_token".

SIGHUP reloads the config and the certificate. If the new one is wrong or refused, serve logs why and goes on with the old.`,
		Example: `  syncline serve
  syncline serve --listen 127.0.0.1:8421
  syncline serve --json 2>> syncline.log`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("listen") && !config.IsAddress(listen) {
				return &usageError{fmt.Sprintf("--listen: %q is not a host and a port", listen), "write one such as 127.0.0.1:8420"}
			}
			reloads, stop := hangups()
			defer stop()
			return a.serve(cmd.Context(), serving{listen: listen, reloads: reloads, console: console.Routes})
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "", "offer the API at `HOST:PORT`, whatever the config says; port 0 picks a free one")
	return a.changing(cmd)
}

// hangups yields for each SIGHUP until it is stopped. Those that come during a reload make one more.
func hangups() (_ <-chan struct{}, stop func()) {
	signals, reloads := make(chan os.Signal, 1), make(chan struct{}, 1)
	signal.Notify(signals, syscall.SIGHUP)
	var relay sync.WaitGroup
	relay.Go(func() {
		for range signals {
			select {
			case reloads <- struct{}{}:
			default:
			}
		}
	})
	return reloads, func() {
		signal.Stop(signals)
		close(signals)
		relay.Wait()
	}
}

// serving is how one command serves.
type serving struct {
	// listen overrides the address of the config.
	listen  string
	reloads <-chan struct{}
	console func(*api.Router)
	// opened, if set, is called once the port is open at a URL.
	opened func(h *hub.Hub, url string) error
}

func (a *app) serve(ctx context.Context, how serving) error {
	log := a.log(slog.LevelInfo)
	s, err := hub.NewServer(ctx, func() (*config.Config, error) { return config.Load(a.configPath, a.parts, os.LookupEnv) }, log)
	if err == nil {
		err = errors.Join(a.runServer(ctx, s, how, log), s.Close())
	}
	if err != nil && (ctx.Err() == nil || !errors.Is(err, context.Canceled)) {
		return err
	}
	log.InfoContext(ctx, "stopped")
	return nil
}

// runServer runs the workers and the listener until ctx ends or either fails.
func (a *app) runServer(ctx context.Context, s *hub.Server, how serving, log *slog.Logger) error {
	var cfg *config.Config
	_ = s.Use(func(h *hub.Hub) error { cfg = h.Config(); return nil }) // The server is open.
	if cfg.Storeless && how.listen == "" && cfg.Listener.Place.Line == 0 {
		log.InfoContext(ctx, "serving", "config", a.configPath)
		return s.Run(ctx, how.reloads)
	}
	l, err := api.Listen(ctx, s, log, api.Options{Address: how.listen, Version: release(), Routes: []func(*api.Router){datahub.Routes, how.console}, MonitorOnly: cfg.Storeless})
	if err != nil {
		return err
	}
	log.InfoContext(ctx, "serving", "config", a.configPath, "url", l.URL())
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() error { return s.Run(ctx, how.reloads) })
	g.Go(func() error { return l.Serve(ctx) })
	if how.opened != nil {
		g.Go(func() error { return s.Use(func(h *hub.Hub) error { return how.opened(h, l.URL()) }) })
	}
	return g.Wait()
}
