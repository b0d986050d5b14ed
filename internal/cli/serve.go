package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/hub"
)

func (a *app) serveCommand() *cobra.Command {
	return a.changing(&cobra.Command{
		Use:   "serve",
		Short: "Keep all sources in step until stopped",
		Long: `Do what sync does, continuously, until Ctrl-C or SIGTERM. A source that fails is logged and
tried again for as long as it takes. Every other command works beside it.

SIGHUP reloads the config. If the new one is wrong or refused, serve logs why and goes on with the old.`,
		Example: `  syncline serve
  syncline serve --json 2>> syncline.log`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			reloads, stop := hangups()
			defer stop()
			return a.serveReloading(cmd.Context(), reloads)
		},
	})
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

// serve leaves SIGHUP alone, so that it ends with its terminal.
func (a *app) serve(ctx context.Context) error { return a.serveReloading(ctx, nil) }

func (a *app) serveReloading(ctx context.Context, reloads <-chan struct{}) error {
	log := a.log(slog.LevelInfo)
	s, err := hub.NewServer(ctx, func() (*config.Config, error) { return config.Load(a.configPath, a.parts, os.LookupEnv) }, log)
	if err == nil {
		log.InfoContext(ctx, "serving", "config", a.configPath)
		err = errors.Join(s.Run(ctx, reloads), s.Close())
	}
	if err != nil && (ctx.Err() == nil || !errors.Is(err, context.Canceled)) {
		return err
	}
	log.InfoContext(ctx, "stopped")
	return nil
}
