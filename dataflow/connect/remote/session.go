package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"sluice/dataflow/connect"
)

// A session is a client with its sockets.
type session struct {
	*connect.Line
	client
}

func login(ctx context.Context, c connect.Connection) (*session, error) {
	s := &session{Line: &connect.Line{Connection: c}}
	return s, s.Login(ctx, func(_ context.Context, socket net.Conn, password string) (err error) {
		if c.Scheme == "sftp" {
			s.client, err = loginSFTP(c, socket, password)
		} else {
			s.client, err = loginFTP(s.Line, socket, password)
		}
		return err
	})
}

// A desk keeps the one session of a connection between calls, as a login takes
// longer than most, and servers allow few. Its channel has that, or nil, while no call does.
type desk struct {
	free chan *session
	idle *time.Timer
}

// idleSession is well below the time after which servers end one.
const idleSession = 30 * time.Second

var desks sync.Map // by connect.Connection

func deskOf(c connect.Connection) *desk {
	if d, known := desks.Load(c); known {
		return d.(*desk)
	}
	fresh := &desk{free: make(chan *session, 1)}
	fresh.free <- nil
	fresh.idle = time.AfterFunc(idleSession, fresh.clear)
	d, _ := desks.LoadOrStore(c, fresh)
	return d.(*desk)
}

// clear ends a session that is not in use.
func (d *desk) clear() {
	select {
	case s := <-d.free:
		if s != nil {
			s.Cut()
		}
		d.free <- nil
	default:
	}
}

// use lends the connection's session. If one that was kept turns out to be lost, it tries once more with a new one.
func (s Server) use(work func(*session) error) (err error) {
	var own *session
	d := deskOf(s.Connection)
	select {
	case own = <-d.free:
	case <-s.Context.Done():
		return s.Context.Err()
	}
	defer func() {
		d.idle.Reset(idleSession)
		d.free <- own
	}()
	for kept := own != nil; ; kept = false {
		if !kept {
			if own, err = login(s.Context, s.Connection); err != nil {
				own = nil
				return err
			}
		}
		if err = work(own); err == nil || errors.As(err, new(refusal)) {
			return err
		}
		own.Cut()
		if own = nil; s.Context.Err() != nil || errors.As(err, new(connect.TimedOut)) || errors.As(err, new(localFault)) {
			return err
		} else if !kept {
			return fmt.Errorf("the connection to %v was lost (%v)", s.Connection, err) //nolint:errorlint // it must not pass for the end of a file
		}
	}
}

// call makes one under the time limit.
func (s Server) call(call func(client) error) error {
	return s.use(func(own *session) error { return own.Do(s.Context, func() error { return call(own.client) }) })
}

// Close ends the sessions and removes the copies, at the end of the program.
func Close() {
	desks.Range(func(_, d any) bool {
		d.(*desk).clear()
		return true
	})
	copies.close()
}
