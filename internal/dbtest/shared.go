package dbtest

import (
	"errors"
	"sync"
	"testing"
)

// Shared lets one server of each kind serve all the tests of a package. Each is started when a test
// first asks for it. The zero value is ready to use:
//
//	var servers dbtest.Shared
//
//	func TestMain(m *testing.M) {
//		m.Run()
//		if err := servers.Close(); err != nil {
//			log.Fatal(err)
//		}
//	}
//
// A test that stops a server, or changes its global settings, starts one of its own instead.
type Shared struct {
	postgres, mariaDB lazyServer
}

// Postgres returns the shared PostgreSQL server.
func (s *Shared) Postgres(t testing.TB) *Server {
	t.Helper()
	return s.postgres.get(t, postgres{})
}

// MariaDB returns the shared MariaDB server.
func (s *Shared) MariaDB(t testing.TB) *Server {
	t.Helper()
	return s.mariaDB.get(t, mariaDB{})
}

// Close ends the servers that were started. It is called once all tests have ended.
func (s *Shared) Close() error {
	return errors.Join(s.postgres.close(), s.mariaDB.close())
}

type lazyServer struct {
	once   sync.Once
	server *Server
	err    error
}

func (l *lazyServer) get(t testing.TB, p product) *Server {
	t.Helper()
	l.once.Do(func() { l.server, l.err = newServer(p) })
	require(t, l.err)
	return l.server
}

func (l *lazyServer) close() error {
	if l.server == nil {
		return nil
	}
	return l.server.close()
}
