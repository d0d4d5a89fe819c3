package servertest

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"sluice/dataflow/connect"
)

// Put writes a file into the folder that a file server's user starts in, and returns where that is on this machine.
func Put(t testing.TB, server, name, content string) string {
	t.Helper()
	path := filepath.Join(Address(t, server+"_FOLDER"), name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	} else if err = os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// A Relay stands between a test and its server, and fails when it is told to.
type Relay struct {
	// Connection leads through the relay.
	connect.Connection
	// Left is how many more bytes pass, in either direction. After those the relay hangs or, with Drops, ends that one socket and starts anew.
	Left  atomic.Int64
	Drops atomic.Bool

	listener net.Listener
	mutex    sync.Mutex
	sockets  []net.Conn
}

const plenty = 1 << 60

// NewRelay starts one on loopback, until the test ends.
func NewRelay(t testing.TB, server connect.Connection) *Relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := &Relay{Connection: server, listener: listener}
	r.OwnPort = listener.Addr().(*net.TCPAddr).Port
	r.Left.Store(plenty)
	t.Cleanup(r.Stop)
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", server.HostPort())
			if err != nil {
				near.Close()
				continue
			}
			r.mutex.Lock()
			r.sockets = append(r.sockets, near, far)
			r.mutex.Unlock()
			go r.pass(near, far)
			go r.pass(far, near)
		}
	}()
	return r
}

func (r *Relay) pass(to, from net.Conn) {
	defer to.Close()
	defer from.Close()
	for data := make([]byte, 32<<10); ; {
		n, err := from.Read(data)
		switch {
		case r.Left.Add(-int64(n)) >= 0:
			_, _ = to.Write(data[:n]) // the other direction hears of it
		case r.Drops.Load():
			r.Left.Store(plenty)
			return
		default:
			_, _ = io.Copy(io.Discard, from)
			return
		}
		if err != nil {
			return
		}
	}
}

// Cut ends the sockets that are open.
func (r *Relay) Cut() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, socket := range r.sockets {
		socket.Close()
	}
}

// Stop makes it a server that is down.
func (r *Relay) Stop() {
	r.listener.Close()
	r.Cut()
}
