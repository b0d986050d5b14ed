package sqldb_test

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"sync"
	"testing"
)

func TestOnlyALostCommitIsUnknown(t *testing.T) {
	on(t, func(f *fixture) {
		f.exec(`CREATE TABLE t (id int PRIMARY KEY)`)
		direct, dsn := f.table("id", "id"), f.dsn+by[string]{postgres: "?sslmode=disable"}[f.product]
		commit := by[string]{postgres: "COMMIT\x00", mariaDB: "COMMIT"}[f.product] // Not READ COMMITTED.
		for statement, status := range map[string]string{"INSERT INTO": "retry", commit: "unknown"} {
			f.dsn = dsn
			f.editDSN(func(u *url.URL) { u.Host = f.hangUpAt(statement, u.Host) })
			f.table("id", "id").write(status, create(number("1")))
			f.wantRows(direct.scan())
		}
	}, postgres, mariaDB)
}

// hangUpAt returns the address of a proxy to a server, which drops a connection that sends some text.
func (f *fixture) hangUpAt(text, server string) string {
	l, err := new(net.ListenConfig).Listen(f.Context(), "tcp", "127.0.0.1:0")
	f.must(err)
	var wg sync.WaitGroup
	f.Cleanup(func() {
		f.must(l.Close())
		wg.Wait()
	})
	relay := func(to net.Conn, from io.Reader) {
		_, _ = io.Copy(to, from) // However it ends, the connection is over.
		_ = to.Close()
	}
	wg.Go(func() {
		for {
			client, err := l.Accept()
			if err != nil {
				return
			}
			upstream, err := new(net.Dialer).DialContext(f.Context(), "tcp", server)
			if err != nil {
				_ = client.Close()
				continue
			}
			wg.Go(func() { relay(client, upstream) })
			wg.Go(func() { relay(upstream, untilText{client, []byte(text)}) })
		}
	})
	return l.Addr().String()
}

// untilText ends in place of the first read that holds its text.
type untilText struct {
	r    io.Reader
	text []byte
}

func (u untilText) Read(p []byte) (int, error) {
	n, err := u.r.Read(p)
	if bytes.Contains(p[:n], u.text) {
		return 0, io.EOF
	}
	return n, err
}
