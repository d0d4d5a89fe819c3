package servertest

// This file has what tests can set up without make test-services.

import (
	"database/sql"
	"net"
	"sync/atomic"
	"testing"

	_ "modernc.org/sqlite" // the driver
)

// MakeSQLite runs a script in a database's file, which it makes if that is missing.
func MakeSQLite(t testing.TB, path, script string) {
	t.Helper()
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(script); err != nil {
		t.Fatal(err)
	}
}

// A Doorbell is a port on loopback that only counts those who call.
type Doorbell struct {
	// Host has the port too.
	Host  string
	calls atomic.Int64
}

// NewDoorbell starts one until the test ends. It hangs up at once or, if it is silent, never.
func NewDoorbell(t testing.TB, silent bool) *Doorbell {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	d := &Doorbell{Host: listener.Addr().String()}
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			if d.calls.Add(1); silent {
				defer socket.Close()
			} else {
				socket.Close()
			}
		}
	}()
	return d
}

// Calls counts them so far.
func (d *Doorbell) Calls() int64 { return d.calls.Load() }
