package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// defaultSchema is not "syncline": a source that is read by a user of that name would find the
	// store's tables ahead of its own.
	defaultSchema  = "syncline_store"
	defaultTimeout = 30 * time.Second
	// defaultTerm leaves the next holder of a lease three seconds of ten to get going.
	defaultTerm = 7 * time.Second
)

// settings are what a store's URL says.
type settings struct {
	config *pgxpool.Config
	schema string
	// timeout is how long the server bears with a silent connection.
	timeout time.Duration
	// term is how long a silent process keeps its leases, and the head's lock if another wants that.
	term time.Duration
}

// callTimeout is long enough for a writer to wait out a silent one that has the lock.
func (s settings) callTimeout() time.Duration { return 2 * s.timeout }

// pingEvery is how often a connection that only listens is tested, and how long the answer may take.
func (s settings) pingEvery() time.Duration { return s.timeout / 4 }

// beatEvery is how often a process renews its leases.
func (s settings) beatEvery() time.Duration { return s.term / 7 }

// parseURL never repeats the URL in an error, since it may hold a password.
func parseURL(url string) (settings, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil || spillsPassword(url) {
		return settings{}, errors.New("the store's URL is malformed, or has a wrong option\n" +
			`  write postgres://USER:PASSWORD@HOST:5432/DATABASE, with %2F for "/", %3F for "?", %23 for "#" and %40 for "@" in the password`)
	}
	conn := config.ConnConfig
	conn.Database = cmp.Or(conn.Database, conn.User)
	options := conn.RuntimeParams

	s := settings{config: config, schema: cmp.Or(options["schema"], defaultSchema)}
	if !regexp.MustCompile(`^[a-z_][a-z0-9_]{0,62}$`).MatchString(s.schema) {
		return s, fmt.Errorf("%q cannot be the store's schema\n  use up to 63 lower-case letters, digits and _", s.schema)
	}
	if s.timeout, err = takeDuration(options, "timeout", defaultTimeout); err != nil {
		return s, err
	}
	if s.term, err = takeDuration(options, "lease", min(defaultTerm, s.timeout)); err != nil {
		return s, err
	}
	if s.term > s.timeout {
		return s, fmt.Errorf("the store's lease of %s is longer than its timeout of %s\n  raise `timeout` too", s.term, s.timeout)
	}
	delete(options, "schema")

	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, s.timeout/3)
	options["application_name"] = cmp.Or(options["application_name"], "syncline store")
	maps.Copy(options, s.serverSettings())
	return s, nil
}

// takeDuration removes an option that is not the server's.
func takeDuration(options map[string]string, name string, usual time.Duration) (time.Duration, error) {
	text := cmp.Or(options[name], usual.String())
	delete(options, name)
	d, err := time.ParseDuration(text)
	if err != nil || d < time.Second || d > time.Hour {
		return 0, fmt.Errorf("%q cannot be the store's %s\n  write a duration from 1s to 1h, such as %s", text, name, usual)
	}
	return d, nil
}

// serverSettings override those of the server, the database and the user.
func (s settings) serverSettings() map[string]string {
	milliseconds := strconv.FormatInt(s.timeout.Milliseconds(), 10)
	thirdInSeconds := strconv.Itoa(max(1, int(s.timeout.Seconds())/3))
	return map[string]string{
		"search_path":        quote(s.schema),
		"synchronous_commit": "on",

		// A silent process loses the head's lock even if no other may take it away.
		"idle_in_transaction_session_timeout": milliseconds,
		"tcp_user_timeout":                    milliseconds,
		"tcp_keepalives_idle":                 thirdInSeconds,
		"tcp_keepalives_interval":             thirdInSeconds,
		"tcp_keepalives_count":                "2",
		// Only the connection of the leases has to keep speaking.
		"idle_session_timeout": "0",

		// Each statement is written to walk an index. A first load outgrows the statistics, and any
		// cached plan, within seconds, and the planner would then go through a whole table for each batch.
		"plan_cache_mode":   "force_custom_plan",
		"enable_seqscan":    "off",
		"enable_bitmapscan": "off",
		"enable_hashjoin":   "off",
		"enable_mergejoin":  "off",
		// The scan of the one-row head then looks so costly that it would be compiled.
		"jit": "off",
	}
}

// spillsPassword reports a password with a bare "/", "?", "#" or "@". A parser may take its pieces for a
// host, a port or a database, which messages show.
func spillsPassword(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	end := strings.IndexAny(rest+"/", "/?#")
	path, query, _ := strings.Cut(rest[end:], "?")
	firstOption, _, _ := strings.Cut(query, "=")
	return strings.Count(rest[:end], "@") > 1 || strings.Contains(path+firstOption, "@")
}

// name says which store this is, without its password.
func (s settings) name() string {
	c := s.config.ConnConfig
	name := fmt.Sprintf("postgres://%s@%s/%s", c.User, net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))), c.Database)
	if s.schema != defaultSchema {
		name += "?schema=" + s.schema
	}
	return name
}
