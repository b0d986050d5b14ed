package scaffold

import (
	"testing"

	"github.com/syncline/syncline/connector"
	"github.com/syncline/syncline/internal/config"
	"github.com/syncline/syncline/internal/connectors/sqldb"
)

func builtIn() config.Parts {
	return config.Parts{Connectors: map[string]connector.Connector{"sqlite": sqldb.SQLite, "postgres": sqldb.Postgres, "mysql": sqldb.MySQL}}
}

func TestConnections(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	env := newEnvironment([]string{"ERP_URL=postgres://me:pw@db/erp", "SHOP_PASSWORD=s3cret", "USER=lazy", "HOST=db", "BASE=mysql://me", "FILE=crm.db"})
	for _, c := range []struct {
		arg, name, connector, written string
		showsPassword                 bool
	}{
		{"data/My CRM.sqlite", "my_crm", "sqlite", "data/My CRM.sqlite", false},
		{dir + "/crm.db", "crm", "sqlite", "crm.db", false},
		{"/elsewhere/crm.db", "crm", "sqlite", "/elsewhere/crm.db", false},
		{"x=sqlite://crm.db", "x", "sqlite", "crm.db", false},
		{"${FILE}", "crm", "sqlite", "crm.db", false},
		{"hub.db", "hub2", "sqlite", "hub.db", false},
		{"${ERP_URL}", "erp", "postgres", "${ERP_URL}", false},
		{"postgres://me:pw@db/erp", "erp", "postgres", "${ERP_URL}", false},
		{"postgresql://me@db:5432/erp?sslmode=require", "erp", "postgres", "postgresql://me@db:5432/erp?sslmode=require", false},
		{"user=postgres://me:other@db", "user", "postgres", "postgres://me:other@db", true},
		{"postgres://db/erp?password=other", "erp", "postgres", "postgres://db/erp?password=other", true},
		{"postgres://me:lazy@db/erp", "erp", "postgres", "postgres://me:lazy@db/erp", true},
		{"postgres://me:other@${HOST}/erp", "erp", "postgres", "postgres://me:other@${HOST}/erp", true},
		{"${BASE}:other@db/shop", "shop", "mysql", "${BASE}:other@db/shop", true},
		{"mariadb://me:s3cret@db/shop", "shop", "mysql", "mariadb://me:${SHOP_PASSWORD}@db/shop", false},
		{"me:s3cret@tcp(db:3306)/shop", "shop", "mysql", "me:${SHOP_PASSWORD}@tcp(db:3306)/shop", false},
		{"me:a/b@c${@tcp(db)/shop", "shop", "mysql", "me:a/b@c$${@tcp(db)/shop", true},
		{"host=db dbname=erp password=s3cret", "erp", "postgres", "host=db dbname=erp password=${SHOP_PASSWORD}", false},
		{"x=host=db password='a b'", "x", "postgres", "host=db password='a b'", true},
	} {
		got, err := parseConnections([]string{c.arg, "other.db"}, dir, env, builtIn())
		if err != nil {
			t.Errorf("%s: %v", c.arg, err)
		} else if g := got[0]; g.name != c.name || g.connector != c.connector || g.written != c.written || g.showsPassword != c.showsPassword {
			t.Errorf("%s: got %+v", c.arg, g)
		}
	}
}
