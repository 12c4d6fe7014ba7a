package postgres

import (
	"context"
	"io"
	"time"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

const (
	confirmInterval = time.Second
	// silenceLimit ends a stream on which the source answers nothing. It outlasts wal_sender_timeout.
	silenceLimit = 75 * time.Second
	// A transaction that is sent later than backlogAge after its commit is part of a backlog.
	backlogAge = 100 * time.Millisecond
)

// startStream makes a connection send the slot's changes. One goroutine may then receive, and another confirm.
func (s *Source) startStream(ctx context.Context, c connection, from lsn) error {
	// Version 1 sends each transaction whole, once it has committed.
	options := []string{"proto_version '1'", "publication_names " + s.publicationNames()}
	err := pglogrepl.StartReplication(ctx, c.PgConn, quote(s.slot), from, pglogrepl.StartReplicationOptions{PluginArgs: options})
	c.inlet.streaming.Store(true)
	return translate(err)
}

// receive returns the stream's next frame, which is valid until the next call. It goes
// past pgconn, which would watch a context for each.
func (c connection) receive() ([]byte, error) {
	for {
		switch m, err := c.Frontend().Receive(); m := m.(type) {
		case *pgproto3.CopyData:
			return m.Data, nil
		case *pgproto3.NoticeResponse, *pgproto3.ParameterStatus:
		case *pgproto3.ErrorResponse:
			return nil, translate(pgconn.ErrorResponseToPgError(m))
		case nil:
			return nil, translate(err)
		default:
			return nil, translate(io.EOF)
		}
	}
}

// confirm keeps telling the source what is durable, however long the receiver is busy,
// until ctx ends. The source answers with how far it has read.
func (c connection) confirm(ctx context.Context, durable func() string, prompts <-chan struct{}) error {
	ticker := time.NewTicker(confirmInterval)
	defer ticker.Stop()
	for {
		p, err := parsePosition(durable())
		if err != nil {
			return err
		}
		update := pglogrepl.StandbyStatusUpdate{WALWritePosition: p.at, ReplyRequested: true}
		if err := pglogrepl.SendStandbyStatusUpdate(ctx, c.PgConn, update); err != nil {
			return translate(err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
		case <-prompts:
		}
	}
}
