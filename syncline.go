// Package syncline is the whole program as a library, for a binary that adds connectors of its own:
//
//	func main() {
//		syncline.Main(syncline.WithConnector("ledger", ledger.Connect))
//	}
//
// The connectors sqlite, postgres and mysql are built in. Package [connector] says how to write another.
package syncline

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/cli"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/connectors/sqldb"
)

// Main runs the command line of the process, and exits with its status.
// An interrupt or SIGTERM stops the command cleanly, and a second one kills the process.
func Main(opts ...Option) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	// A closed pipe then fails a write, and does not end the process in the middle of its work.
	signal.Ignore(syscall.SIGPIPE)
	os.Exit(Run(ctx, os.Args[1:], opts...))
}

// Run carries out one command line, given without the program's name, and returns its exit status.
// It uses the standard streams, but leaves signals alone: ending ctx stops the command cleanly.
func Run(ctx context.Context, args []string, opts ...Option) int {
	p := program{parts: config.Parts{Connectors: map[string]connector.Connector{
		"sqlite":   sqldb.SQLite,
		"postgres": sqldb.Postgres,
		"mysql":    sqldb.MySQL,
	}}}
	for _, opt := range opts {
		opt(&p)
	}
	return cli.Run(ctx, args, p.parts)
}

// An Option adds something to the program.
type Option func(*program)

type program struct {
	parts config.Parts
}

// WithConnector lets a source in the config say `connector: name`. It replaces any other of that name.
func WithConnector(name string, c connector.Connector) Option {
	return func(p *program) { p.parts.Connectors[name] = c }
}
