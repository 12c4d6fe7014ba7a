package session

import (
	"io"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/vector"
)

// awaited is a Client whose calls all go through await.
type awaited struct {
	client  Client
	session *Session
}

func (a awaited) Columns(columns []Column) error {
	return a.session.await(func() error { return a.client.Columns(columns) })
}

func (a awaited) Rows(batch *vector.Batch, from, to int) error {
	return a.session.await(func() error { return a.client.Rows(batch, from, to) })
}

func (a awaited) Complete(tag Tag) error {
	return a.session.await(func() error { return a.client.Complete(tag) })
}

func (a awaited) Notice(severity Severity, notice *pgerr.Error) {
	_ = a.session.await(func() error {
		a.client.Notice(severity, notice)
		return nil
	})
}

func (a awaited) CopyIn(columns int, binary bool) (io.Reader, error) {
	stream := &awaitedStream{session: a.session}
	a.session.txn.streamed = true
	return stream, a.session.await(func() (err error) {
		stream.src, err = a.client.CopyIn(columns, binary)
		return err
	})
}

func (a awaited) CopyOut(columns int, binary bool) (io.WriteCloser, error) {
	stream := &awaitedStream{session: a.session}
	a.session.txn.streamed = true
	return stream, a.session.await(func() (err error) {
		stream.dst, err = a.client.CopyOut(columns, binary)
		return err
	})
}

// awaitedStream is the data of a COPY, in one direction.
type awaitedStream struct {
	session *Session
	src     io.Reader
	dst     io.WriteCloser
	// gathered is set while the writes count as one wait.
	gathered bool
}

// writeTogether makes one wait of the writes that a function makes to a stream of
// CopyOut. A wait for each row would cost about as much as the row.
func writeTogether(dst io.Writer, write func() error) error {
	a, ok := dst.(*awaitedStream)
	if !ok {
		return write()
	}
	a.gathered = true
	defer func() { a.gathered = false }()
	return a.session.await(write)
}

func (a *awaitedStream) Read(p []byte) (int, error) { return a.transfer(a.src.Read, p) }

func (a *awaitedStream) Write(p []byte) (int, error) {
	if a.gathered {
		return a.dst.Write(p)
	}
	return a.transfer(a.dst.Write, p)
}

func (a *awaitedStream) Close() error { return a.session.await(a.dst.Close) }

func (a *awaitedStream) transfer(move func([]byte) (int, error), p []byte) (n int, err error) {
	err = a.session.await(func() error {
		n, err = move(p)
		return err
	})
	return n, err
}
