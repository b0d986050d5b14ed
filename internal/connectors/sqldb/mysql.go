package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/syncline/syncline/connector"
)

const (
	mysqlUTC     = "'+00:00'"
	mysqlChecked = "foreign_key_checks = 1"
)

// MySQL connects a MySQL or MariaDB database.
// The setting "dsn" is a mysql:// URL, or has the form USER:PASSWORD@tcp(HOST:PORT)/DATABASE.
func MySQL(spec connector.SourceSpec) (connector.Source, error) {
	var settings struct {
		DSN string `yaml:"dsn"`
	}
	if err := spec.Settings.Decode(&settings); err != nil {
		return nil, err
	}
	config, err := parseMySQLDSN(settings.DSN)
	if err != nil {
		return nil, err
	}
	usualZone := cmp.Or(config.Params["time_zone"], "DEFAULT")
	if err := configureMySQL(config); err != nil {
		return nil, err
	}
	driver, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return newSource(&mysqlDialect{
		server: server{
			pool:     newPool(sql.OpenDB(driver)),
			address:  config.Addr,
			user:     config.User,
			database: config.DBName,
			patience: config.Timeout,
		},
		zone: cmp.Or(spec.Zone, time.UTC),
		syntax: grammar{
			quote:       "`",
			foldsCase:   true,
			backslashes: true,
			forUpdate:   " FOR UPDATE",
			forFamily:   " FOR UPDATE",
			snapshot:    []string{"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION READ ONLY"},
			noValues:    "() VALUES ()",
			begin:       "START TRANSACTION",
			// Reads are in UTC, where a TIMESTAMP is never ambiguous. Writes are in the usual zone,
			// so that defaults and triggers stamp the hub's writes as they do everyone's.
			beforeWrites: "SET time_zone = " + usualZone,
			afterWrites:  "SET time_zone = " + mysqlUTC,
			reset:        "SET time_zone = " + mysqlUTC + ", " + mysqlChecked,
		},
	}, spec), nil
}

func parseMySQLDSN(dsn string) (*mysql.Config, error) {
	const example = "mysql://USER:PASSWORD@HOST:3306/DATABASE"
	if dsn == "" {
		return nil, badDSN("the source has no dsn", example)
	}
	malformed := badDSN("the dsn is not a MySQL URL or driver DSN, or has a wrong option", example)
	if !strings.HasPrefix(dsn, "mysql://") && !strings.HasPrefix(dsn, "mariadb://") {
		config, err := mysql.ParseDSN(dsn)
		// The driver takes the URL of another database for a user whose password starts with slashes.
		if err != nil || config.Net != "tcp" && config.Net != "tcp4" && config.Net != "tcp6" && config.Net != "unix" {
			return nil, malformed
		}
		return config, nil
	}
	if err := checkURL(dsn); err != nil {
		return nil, err
	}
	u, err := url.Parse(dsn)
	if err != nil {
		return nil, malformed
	}
	address := u.Host
	if u.Port() == "" {
		address += ":3306"
	}
	config, err := mysql.ParseDSN("tcp(" + address + ")/?" + strings.ReplaceAll(u.RawQuery, "/", "%2F"))
	if err != nil {
		return nil, malformed
	}
	config.User, config.DBName = u.User.Username(), strings.TrimPrefix(u.Path, "/")
	config.Passwd, _ = u.User.Password()
	return config, nil
}

// configureMySQL sets what this package relies on. It leaves sql_mode as the server or the DSN has it.
func configureMySQL(config *mysql.Config) error {
	config.Timeout = cmp.Or(config.Timeout, connectTimeout)
	config.Logger = &mysql.NopLogger{}
	config.ClientFoundRows, config.CheckConnLiveness = true, true
	config.ParseTime, config.InterpolateParams, config.MultiStatements = false, false, false
	config.MaxAllowedPacket = 0 // The server is asked.

	seconds := strconv.Itoa(int(lockTimeout.Seconds()))
	params := map[string]string{"innodb_lock_wait_timeout": seconds, "lock_wait_timeout": seconds}
	maps.Copy(params, config.Params)
	maps.Copy(params, map[string]string{
		"time_zone":          mysqlUTC,
		"autocommit":         "1",
		"foreign_key_checks": "1",
		// A server's default limit would end a scan early without a word.
		"sql_select_limit": "18446744073709551615",
	})
	config.Params = params
	return config.Apply(mysql.Charset("utf8mb4", ""))
}

type mysqlDialect struct {
	server
	zone   *time.Location
	syntax grammar
}

func (d *mysqlDialect) grammar() *grammar { return &d.syntax }

func (*mysqlDialect) run(ctx context.Context, conn *sql.Conn, statements []statement) ([]result, error) {
	return runInSequence(ctx, conn, statements, newMySQLDecoder)
}

// Error numbers, which MySQL and MariaDB share unless a name says otherwise.
const (
	mysqlDatabaseDenied    = 1044
	mysqlLoginDenied       = 1045
	mysqlUnknownDatabase   = 1049
	mysqlRowTooLarge       = 1118
	mysqlTableDenied       = 1142
	mysqlColumnDenied      = 1143
	mysqlLockTimeout       = 1205
	mysqlDeadlock          = 1213
	mysqlPrivilegeDenied   = 1227
	mysqlDataTruncated     = 1265
	mysqlCollationMix2     = 1267
	mysqlCollationMix3     = 1270
	mysqlCollationMixN     = 1271
	mysqlOptionForbids     = 1290
	mysqlInvalidCharacters = 1300
	mysqlNoDefault         = 1364
	mysqlIncorrectValue    = 1366
	mysqlViewCheckFailed   = 1369
	mysqlNoPartition       = 1526
	mysqlSignal            = 1644
	mysqlLoginDeniedPlugin = 1698
	mysqlOnlyCheckFailed   = 3819
	mysqlOnlyCannotConvert = 3988
)

func (*mysqlDialect) blame(err error) fault {
	if errors.Is(err, mysql.ErrPktTooLarge) {
		return faultData
	}
	e, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return faultUnclear
	}
	switch e.Number {
	case mysqlRowTooLarge, mysqlDataTruncated, mysqlCollationMix2, mysqlCollationMix3, mysqlCollationMixN,
		mysqlInvalidCharacters, mysqlNoDefault, mysqlIncorrectValue, mysqlViewCheckFailed, mysqlNoPartition,
		mysqlSignal, mysqlOnlyCheckFailed, mysqlOnlyCannotConvert:
		return faultData
	case mysqlLockTimeout, mysqlDeadlock, mysqlOptionForbids:
		return faultState
	}
	switch string(e.SQLState[:2]) {
	case "21", "22", "23", "44", "45": // cardinality, data, constraint, check option, a trigger's own
		return faultData
	case "25", "40", "42": // read-only, rolled back, schema or rights
		return faultState
	default:
		return faultUnclear
	}
}

func (d *mysqlDialect) explain(err error) error {
	e, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return d.explainUnreachable(err)
	}
	switch e.Number {
	case mysqlLoginDenied, mysqlLoginDeniedPlugin:
		return d.loginRefused(e.Message)
	case mysqlUnknownDatabase:
		return d.unknownDatabase()
	case mysqlDatabaseDenied:
		return d.databaseDenied(e.Message)
	case mysqlTableDenied, mysqlColumnDenied:
		return rightDenied(e.Message)
	default:
		return d.explainUnreachable(err)
	}
}

func mysqlNumber(err error) uint16 {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e.Number
	}
	return 0
}
