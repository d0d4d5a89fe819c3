package spark

// This file speaks the few calls of Spark Connect that a run needs. Spark's own Go client cannot
// stop a job, takes no notice of use_ssl, and would slow the start of every run that uses no Spark.

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"sluice/dataflow/sqlgen"
)

const (
	// patience is how long the server may take to answer a greeting, a ping or a farewell.
	patience       = 20 * time.Second
	largestMessage = 1 << 30
)

// A message is an encoded protocol buffer. The numbers of fields are those of Spark's connect/*.proto.
type message []byte

func field[T ~string | ~[]byte](number protowire.Number, parts ...T) message {
	var value []byte
	for _, part := range parts {
		value = append(value, part...)
	}
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), value)
}

func integer(number protowire.Number, value uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), value)
}

// each visits the fields of one number. A field is either nested or an integer.
func (m message) each(wanted protowire.Number, visit func(nested message, integer uint64)) {
	for len(m) > 0 {
		number, kind, tagSize := protowire.ConsumeTag(m)
		_, _, size := protowire.ConsumeField(m)
		switch {
		case size < 0:
			return
		case number == wanted && kind == protowire.BytesType:
			nested, _ := protowire.ConsumeBytes(m[tagSize:])
			visit(nested, 0)
		case number == wanted:
			integer, _ := protowire.ConsumeVarint(m[tagSize:])
			visit(nil, integer)
		}
		m = m[size:]
	}
}

// An answer is the messages of one gRPC call.
type answer struct {
	io.ReadCloser
	*session
	ctx      context.Context
	response *http.Response
	method   string
	// observed has the metrics of each observed view, once the answer has ended.
	observed map[string][]int64
}

func (s *session) call(ctx context.Context, method string, request message) (*answer, error) {
	body := slices.Concat(make([]byte, 5), field(1, s.id), field(2, field(1, s.user)), request)
	binary.BigEndian.PutUint32(body[1:], uint32(len(body)-5))
	scheme := map[bool]string{false: "http", true: "https"}[s.secure]
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, scheme+"://"+s.host+"/spark.connect.SparkConnectService/"+method, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	for key, value := range s.headers {
		post.Header.Set(key, value)
	}
	post.Header.Set("Content-Type", "application/grpc")
	if post.Header.Set("Te", "trailers"); s.token != "" {
		post.Header.Set("Authorization", "Bearer "+s.token)
	}
	response, err := s.client.Transport.RoundTrip(post) //nolint:bodyclose // the answer is closed
	if err != nil {
		return nil, s.lost(ctx, err)
	}
	return &answer{response.Body, s, ctx, response, method, map[string][]int64{}}, nil
}

// next returns the next message, or io.EOF once the call has succeeded.
func (a *answer) next() (message, error) {
	if !strings.HasPrefix(a.response.Header.Get("Content-Type"), "application/grpc") {
		return nil, &serverError{a.Address, "it is no Spark Connect server, or a proxy refused: " + a.response.Status}
	}
	var head [5]byte
	_, err := io.ReadFull(a, head[:])
	size := binary.BigEndian.Uint32(head[1:])
	switch {
	case err == io.EOF: //nolint:errorlint // only a clean end has a status
		return nil, a.status()
	case err != nil:
		return nil, a.lost(a.ctx, err)
	case size > largestMessage:
		return nil, &serverError{a.Address, "it sent more than 1 GiB at once"}
	}
	m := make(message, size)
	if _, err := io.ReadFull(a, m); err != nil {
		return nil, a.lost(a.ctx, errors.New("the answer was cut short"))
	}
	if a.method == "ExecutePlan" {
		m.each(18, a.noteProgress)
		m.each(6, a.noteMetrics)
	}
	return m, nil
}

func (a *answer) noteProgress(progress message, _ uint64) {
	var tasks, ended uint64
	progress.each(1, func(stage message, _ uint64) {
		stage.each(2, func(_ message, n uint64) { tasks += n })
		stage.each(3, func(_ message, n uint64) { ended += n })
	})
	a.advance(min(float64(ended)/float64(max(tasks, 1)), 1))
}

func (a *answer) noteMetrics(metrics message, _ uint64) {
	var values []int64
	metrics.each(2, func(literal message, _ uint64) {
		values = append(values, 0) // for the sum of nothing
		literal.each(7, func(_ message, n uint64) { values[len(values)-1] = int64(n) })
	})
	metrics.each(1, func(name message, _ uint64) { a.observed[string(name)] = values })
}

// drain reads to the end.
func (a *answer) drain() (err error) {
	defer a.Close()
	for err == nil {
		_, err = a.next()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (a *answer) status() error {
	get := func(key string) string { return cmp.Or(a.response.Trailer.Get(key), a.response.Header.Get(key)) }
	if get("Grpc-Status") == "0" {
		return io.EOF
	}
	cause, err := url.PathUnescape(get("Grpc-Message"))
	if err != nil || cause == "" {
		cause = "the call ended with the status " + cmp.Or(get("Grpc-Status"), "missing")
	} else if parts := strings.Split(cause, sqlgen.StopMark); len(parts) > 2 && strings.Contains(parts[0], "USER_RAISED_EXCEPTION") {
		return raisedError(parts[1])
	}
	cause, _, _ = strings.Cut(strings.TrimSpace(cause), "\n")
	return &serverError{a.Address, cause}
}

// A raisedError is the cause with which the SQL itself ended a job.
type raisedError string

func (e raisedError) Error() string { return string(e) }

// A serverError is one that Spark has reported.
type serverError struct {
	Address
	cause string
}

func (e *serverError) Error() string {
	return fmt.Sprintf("Spark at %v failed: %s", e.Address, e.mask(e.cause))
}

type lostError struct {
	Address
	cause error
}

func (e *lostError) Error() string {
	return fmt.Sprintf("the connection to Spark at %v was lost: %v", e.Address, e.cause)
}

func (s *session) lost(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if network, ok := errors.AsType[*net.OpError](err); ok {
		err = network.Err
	}
	return &lostError{s.Address, err}
}

// sparkSays reports whether an error is Spark's, and names one of some conditions.
func sparkSays(err error, conditions ...string) bool {
	failure, is := errors.AsType[*serverError](err)
	return is && slices.ContainsFunc(conditions, func(condition string) bool { return strings.Contains(failure.cause, condition) })
}

// isUnseen reports whether Spark did not find a file.
func isUnseen(err error) bool { return sparkSays(err, "PATH_NOT_FOUND", "FILE_NOT_EXIST") }
