package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/terrace/terrace/internal/ingest"
	"github.com/terrace/terrace/internal/memory"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/session"
	"github.com/terrace/terrace/internal/vector"
)

const (
	// streamSize is how many bytes gather before they are sent. Up to then a
	// failure still gets its own status.
	streamSize = 64 << 10
	maxNotices = 100
)

var errSecondResult = pgerr.Unsupported("more than one result with rows in a request")

// answer is the session.Client of one request.
type answer struct {
	*scratch
	server  *Server
	w       http.ResponseWriter
	form    form
	session *session.Session
	start   time.Time
	// arena is for a form whose memory outlasts the statement.
	arena memory.Arena

	// hasResult is set by the statement that has rows, and streaming once the status is sent.
	hasResult, streaming bool
	rows                 int64
	tag                  session.Tag
	notices              []report
}

// scratch is the room that outlasts a request. Each part is emptied before it is used.
type scratch struct {
	request bytes.Buffer
	buffer  []byte
	encoder ingest.Encoder
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func newAnswer(server *Server, w http.ResponseWriter, accept []string) (*answer, error) {
	form, err := negotiate(accept)
	if err != nil {
		return nil, err
	}
	a := &answer{scratch: scratches.Get().(*scratch), server: server, w: w, form: form, start: time.Now()}
	a.buffer = a.buffer[:0]
	return a, nil
}

func (a *answer) release() {
	a.arena.Release()
	if a.request.Cap()+cap(a.buffer) <= 4*streamSize {
		scratches.Put(a.scratch)
	}
}

// Columns implements session.Client.
func (a *answer) Columns(columns []session.Column) error {
	if a.hasResult {
		return errSecondResult
	}
	a.hasResult = true
	a.form.begin(a, columns)
	return nil
}

// Rows implements session.Client.
func (a *answer) Rows(batch *vector.Batch, from, to int) error {
	return a.form.rows(a, batch, from, to)
}

// Complete implements session.Client.
func (a *answer) Complete(tag session.Tag) error {
	a.tag = tag
	return nil
}

// Notice implements session.Client.
func (a *answer) Notice(_ session.Severity, notice *pgerr.Error) {
	if len(a.notices) < maxNotices {
		a.notices = append(a.notices, reportOf(notice, 0))
	}
}

// CopyIn implements session.Client.
func (*answer) CopyIn(int, bool) (io.Reader, error) {
	return nil, pgerr.Unsupported("COPY FROM STDIN over HTTP")
}

// CopyOut implements session.Client.
func (*answer) CopyOut(int, bool) (io.WriteCloser, error) {
	return nil, pgerr.Unsupported("COPY TO STDOUT over HTTP").WithHint(`Send the query with the header "Accept: text/csv".`)
}

// add takes the buffer with more rows appended, and sends it if it is full.
func (a *answer) add(buffer []byte, rows int) error {
	a.buffer, a.rows = buffer, a.rows+int64(rows)
	if len(buffer) < streamSize {
		return nil
	}
	if !a.streaming {
		a.streaming, a.w.Header()["Content-Type"] = true, a.form.contentType()
	}
	// A client that does not read must not keep the statement past its end.
	statement, controller := a.session.Context(), http.NewResponseController(a.w)
	a.server.awaitClient(a.w)
	cut := make(chan struct{})
	stop := context.AfterFunc(statement, func() {
		_ = controller.SetWriteDeadline(time.Now().Add(min(farewellTime, a.server.config.Patience)))
		close(cut)
	})
	_, err := a.w.Write(buffer)
	if a.buffer = buffer[:0]; !stop() {
		<-cut
	}
	if err != nil {
		return cmp.Or[error](context.Cause(statement), pgerr.New(pgerr.ConnectionFailure, "could not send data to client: %w", err))
	}
	return nil
}

// finish ends the answer. It returns the failure if it is not too late for its status.
func (a *answer) finish(failure error) error {
	if failure != nil && !a.streaming {
		return failure
	}
	if err := a.form.end(a, failure); err != nil {
		if !a.streaming {
			return err
		}
		// Only a dropped connection keeps a part of the result from passing for the whole.
		panic(http.ErrAbortHandler)
	}
	a.server.awaitClient(a.w)
	if !a.streaming {
		if len(a.buffer) == 0 {
			a.w.WriteHeader(http.StatusNoContent)
			return nil
		}
		header := a.w.Header()
		header["Content-Type"], header["Content-Length"] = a.form.contentType(), []string{strconv.Itoa(len(a.buffer))}
	}
	_, _ = a.w.Write(a.buffer)
	return nil
}
