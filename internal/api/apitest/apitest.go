// Package apitest starts a real hub and listener for a test, with a token of each role.
package apitest

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/api"
	"github.com/syncline/syncline/internal/api/datahub"
	"github.com/syncline/syncline/internal/auth"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/connectors/sqldb"
	"github.com/syncline/syncline/internal/hub"
)

// Options describe a site.
type Options struct {
	// Config is the text of syncline.yaml.
	Config string
	// SQL is run in rows.db beside it, before the hub starts.
	SQL string
	// Dir is a folder that outlasts the test, and may hold an earlier site's files. By default the site has a new one.
	Dir string
	// Connectors are offered besides sqlite.
	Connectors map[string]connector.Connector
	// Routes are added to those that serve has.
	Routes []func(*api.Router)
}

// A Site is a running serve in a folder of its own. It stops with its test.
type Site struct {
	*api.Listener
	Dir    string
	Server *hub.Server
	// Rows is rows.db.
	Rows *sql.DB
	// The tokens of these are named after their roles.
	Admin, Steward, Reader Client
	// Stop ends serve before the test does, and waits for it.
	Stop func()

	t       testing.TB
	reloads chan struct{}
	sources map[string]Client
	log     logBuffer
}

// Start starts a site. Its workers run, but it does not wait for them: Sync does.
func Start(t testing.TB, opts Options) *Site {
	t.Helper()
	s := &Site{t: t, Dir: cmp.Or(opts.Dir, t.TempDir()), reloads: make(chan struct{}), sources: map[string]Client{}}
	s.check(os.WriteFile(s.ConfigPath(), []byte(opts.Config), 0o600))
	var err error
	s.Rows, err = sql.Open("sqlite", filepath.Join(s.Dir, "rows.db")+"?_pragma=busy_timeout(60000)")
	s.check(err)
	t.Cleanup(func() { s.check(s.Rows.Close()) })
	s.Exec("PRAGMA user_version = 1;" + opts.SQL)

	parts := config.Parts{Connectors: map[string]connector.Connector{"sqlite": sqldb.SQLite}}
	for name, c := range opts.Connectors {
		parts.Connectors[name] = c
	}
	log := slog.New(slog.NewTextHandler(&s.log, nil))
	s.Server, err = hub.NewServer(t.Context(), func() (*config.Config, error) { return config.Load(s.ConfigPath(), parts, os.LookupEnv) }, log)
	s.check(err)
	s.Listener, err = api.Listen(t.Context(), s.Server, log, api.Options{Address: "127.0.0.1:0", Routes: append(opts.Routes, datahub.Routes)})
	s.check(err)
	s.run()

	if opts.Dir != "" {
		s.revokeAll()
	}
	s.Admin = s.Grant(auth.Identity{Name: "admin", Role: auth.Admin}, 0)
	s.Steward = s.Grant(auth.Identity{Name: "steward", Role: auth.Steward}, 0)
	s.Reader = s.Grant(auth.Identity{Name: "reader", Role: auth.Reader}, 0)
	return s
}

func (s *Site) run() {
	ctx, stop := context.WithCancel(s.t.Context())
	ended := make(chan error, 2)
	go func() { ended <- s.Server.Run(ctx, s.reloads) }()
	go func() { ended <- s.Serve(ctx) }()
	s.Stop = sync.OnceFunc(func() {
		stop()
		if err := errors.Join(<-ended, <-ended, s.Server.Close()); err != nil {
			s.t.Error(err)
		}
		if s.t.Failed() {
			s.t.Log(s.Log())
		}
	})
	s.t.Cleanup(s.Stop)
}

// revokeAll frees the names of an earlier site's tokens.
func (s *Site) revokeAll() {
	s.Use(func(h *hub.Hub) error {
		tokens, err := h.Tokens(s.t.Context())
		for _, token := range tokens {
			_, errRevoke := h.RevokeToken(s.t.Context(), token.Name)
			err = errors.Join(err, errRevoke)
		}
		return err
	})
}

// ConfigPath returns the path of the config.
func (s *Site) ConfigPath() string { return filepath.Join(s.Dir, "syncline.yaml") }

// Use calls do with the hub, and fails the test if that fails.
func (s *Site) Use(do func(*hub.Hub) error) {
	s.t.Helper()
	s.check(s.Server.Use(do))
}

// Grant makes a token. With a lifetime of zero it never expires.
func (s *Site) Grant(id auth.Identity, lifetime time.Duration) Client {
	s.t.Helper()
	var token auth.NewToken
	s.Use(func(h *hub.Hub) (err error) {
		token, err = auth.Create(s.t.Context(), h, id, lifetime)
		return err
	})
	return s.Client(token.Secret)
}

// Source returns the client of a source, whose token is named "source-" and the source's name.
func (s *Site) Source(name string) Client {
	s.t.Helper()
	if _, ok := s.sources[name]; !ok {
		s.sources[name] = s.Grant(auth.Identity{Name: "source-" + name, Role: auth.Source, Source: name}, 0)
	}
	return s.sources[name]
}

// Exec runs SQL in rows.db.
func (s *Site) Exec(statement string, args ...any) {
	s.t.Helper()
	_, err := s.Rows.ExecContext(s.t.Context(), statement, args...)
	s.check(err)
}

// Sync has every source read, and waits until all is settled.
func (s *Site) Sync() {
	s.t.Helper()
	s.Use(func(h *hub.Hub) error {
		// A sync would take a source that serve has not yet, and serve would read it again in the middle of the test.
		for _, source := range h.Config().Model.Sources {
			s.Await("serve to take "+source.Name, func() bool {
				return strings.Contains(s.Log(), `msg="working on a source" source=`+source.Name+"\n")
			})
		}
		_, err := h.Sync(s.t.Context(), hub.SyncOptions{})
		return err
	})
}

// Reload does what SIGHUP does, with a new text for the config, and reports whether that was taken.
func (s *Site) Reload(text string) bool {
	s.t.Helper()
	s.check(os.WriteFile(s.ConfigPath(), []byte(text), 0o600))
	from := len(s.Log())
	logged := func(line string) bool { return strings.Contains(s.Log()[from:], line) }
	s.reloads <- struct{}{}
	s.Await("the reload", func() bool { return logged("the config is reloaded") || logged("the config is not reloaded") })
	return logged("the config is reloaded")
}

// Await returns once a condition holds, and fails the test if it does not within a minute.
func (s *Site) Await(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("waited in vain for " + what)
		}
	}
}

// Log returns all that serve has logged.
func (s *Site) Log() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.text.String()
}

func (s *Site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}
