package spark

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"

	"sluice/dataflow/sqlgen"
)

// A session is one run's on the server.
type session struct {
	Address
	id     string
	client *http.Client
	cached []string // views
	// advance hears what share of the running query's tasks has ended.
	advance func(share float64)
}

func open(ctx context.Context, a Address) (*session, error) {
	transport := &http.Transport{Protocols: new(http.Protocols), HTTP2: &http.HTTP2Config{SendPingTimeout: 6 * time.Minute, PingTimeout: patience}}
	transport.Protocols.SetHTTP2(true)
	transport.Protocols.SetUnencryptedHTTP2(true)
	s := &session{Address: a, id: uuid.NewString(), client: &http.Client{Transport: transport}, advance: func(float64) {}}
	brief, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("there was no answer within %v", patience))
	defer cancel()
	err := s.set(brief, sqlgen.Settings())
	if err == nil {
		s.shareCode(brief)
		return s, nil
	} else if s.client.CloseIdleConnections(); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if failure, ok := errors.AsType[*serverError](err); ok {
		err = errors.New(a.mask(failure.cause))
	} else if broken, ok := errors.AsType[*lostError](err); ok {
		err = broken.cause
	}
	return nil, fmt.Errorf("cannot connect to Spark at %v: %w", a, err)
}

// shareCode moves to a session without a class loader of its own, which only code that a client uploads would need.
// Java then compiles Spark's routines, and those of a flow that has run before, just once. Only a clone heeds
// the setting. A server before 4.1 makes none, and is slower.
func (s *session) shareCode(ctx context.Context) {
	clone := uuid.NewString()
	err := s.set(ctx, map[string]string{"spark.sql.artifact.isolation.enabled": "false", "spark.sql.artifact.isolation.alwaysApplyClassloader": "false"})
	if err == nil && s.complete(ctx, "CloneSession", field(4, clone)) == nil {
		s.release(ctx)
		s.id = clone
	}
}

func (s *session) release(ctx context.Context) {
	_ = s.complete(ctx, "ReleaseSession", nil) // the server ends an idle session by itself
}

func (s *session) set(ctx context.Context, settings map[string]string) error {
	var pairs []message
	for key, value := range settings {
		pairs = append(pairs, field(1, field(1, key), field(2, value)))
	}
	return s.complete(ctx, "Config", field(3, field(1, pairs...)))
}

// close stops whatever still runs on the cluster, and frees what is cached there.
func (s *session) close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	err := s.interrupt(ctx)
	for _, view := range slices.Backward(s.cached) {
		if err == nil {
			err = s.execute(ctx, "UNCACHE TABLE "+view)
		}
	}
	s.release(ctx)
	s.client.CloseIdleConnections()
}

func (s *session) interrupt(ctx context.Context) error {
	const all = 1
	return s.complete(ctx, "Interrupt", integer(4, all))
}

func arrowRelation(data []byte) message { return field(11, field(1, data)) }

// An observation is a view with metrics, which Spark works out from the records that pass through it.
type observation struct {
	view, query string
	metrics     []string
}

// sqlRelation is a query, which may read some observed views. Each of those may read the ones before it.
func sqlRelation(query string, observations ...observation) message {
	relation := field(10, field(1, query))
	if len(observations) == 0 {
		return relation
	}
	parts := []message{field(1, relation)}
	for i, o := range observations {
		observed := []message{field(1, sqlRelation(o.query)), field(2, o.view)}
		for _, metric := range o.metrics {
			observed = append(observed, field(3, field(4, field(1, metric))))
		}
		planID := field(1, integer(2, uint64(i+1)))
		parts = append(parts, field(2, field(16, field(1, planID, field(29, observed...)), field(2, o.view))))
	}
	return field(41, parts...)
}

// name makes a view of a relation.
func (s *session) name(ctx context.Context, view string, relation message) error {
	return s.complete(ctx, "ExecutePlan", command(field(3, field(1, relation), field(2, view))))
}

// cache makes a view whose records are computed once, when they are first read.
func (s *session) cache(ctx context.Context, view string, relation message) error {
	if err := s.name(ctx, view, relation); err != nil {
		return err
	}
	s.cached = append(s.cached, view)
	return s.execute(ctx, "CACHE LAZY TABLE "+view)
}

// A saveMode says what becomes of a folder that is there already.
type saveMode uint64

const (
	addToFolder   saveMode = 1
	replaceFolder saveMode = 2
)

// save writes a folder of parts, and returns the metrics of the observations.
func (s *session) save(ctx context.Context, out sqlgen.Output, folder string, mode saveMode, observations ...observation) (map[string][]int64, error) {
	a, err := s.call(ctx, "ExecutePlan", command(field(2, field(1, sqlRelation(out.Query, observations...)), field(2, out.Format), field(3, folder),
		integer(5, uint64(mode)), field(9, field(1, "compression"), field(2, out.Compression)))))
	if err != nil {
		return nil, err
	}
	return a.observed, a.drain()
}

func command(c message) message { return field(3, field(2, c)) }

func (s *session) execute(ctx context.Context, statement string) error {
	return s.complete(ctx, "ExecutePlan", command(field(5, field(6, sqlRelation(statement)))))
}

func (s *session) query(ctx context.Context, relation message) (*tables, error) {
	a, err := s.call(ctx, "ExecutePlan", field(3, field(1, relation)))
	return &tables{answer: a}, err
}

func (s *session) complete(ctx context.Context, method string, request message) error {
	a, err := s.call(ctx, method, request)
	if err != nil {
		return err
	}
	return a.drain()
}
