package httpapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/ingest/load"
	"github.com/terrace/terrace/internal/pgerr"
)

// loaded is the answer to a load.
type loaded struct {
	Table      string         `json:"table"`
	Created    bool           `json:"created"`
	Rows       int64          `json:"rows"`
	Columns    []loadedColumn `json:"columns"`
	Definition string         `json:"definition,omitempty"`
	Notices    []report       `json:"notices,omitempty"`
	Exceptions [0]report      `json:"exceptions"`
}

type loadedColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

func (s *Server) ingest(w http.ResponseWriter, r *http.Request, role string) error {
	login, err := loginOf(r.Header, role)
	if err != nil {
		return err
	}
	request, err := loadRequestOf(r, upload{r.Body, http.NewResponseController(w), s.config.Patience})
	if err != nil {
		return err
	}
	conn := new(loadConn)
	login.Client = conn
	if conn.session, err = s.engine.Connect(r.Context(), login); err != nil {
		return err
	}
	request.Scratch, request.Options.Memory = conn.session.Scratch(), conn.session.Budget()
	result, err := load.Run(r.Context(), conn, request)
	conn.session.Close()
	if errors.Is(err, spill.ErrLongSpool) {
		return errLongUpload
	} else if err != nil {
		return err
	}
	answer := loaded{Table: result.Table, Created: result.Definition != "", Rows: result.Rows, Definition: result.Definition}
	for _, column := range result.Columns {
		answer.Columns = append(answer.Columns, loadedColumn{column.Name, column.Type.String()})
	}
	for _, notice := range result.Notices {
		answer.Notices = append(answer.Notices, report{Message: notice, SQLState: pgerr.SuccessfulCompletion})
	}
	s.awaitClient(w)
	w.Header()["Content-Type"] = jsonType
	_ = json.NewEncoder(w).Encode(answer) // Only the client can fail it.
	return nil
}

// upload is a body that may take any time, as long as it keeps coming.
type upload struct {
	body       io.Reader
	controller *http.ResponseController
	patience   time.Duration
}

func (u upload) Read(p []byte) (int, error) {
	// A first read may have to write "100 Continue".
	deadline := time.Now().Add(u.patience)
	if err := cmp.Or(u.controller.SetReadDeadline(deadline), u.controller.SetWriteDeadline(deadline)); err != nil {
		return 0, err
	}
	n, err := u.body.Read(p)
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return n, errSlowBody
	}
	return n, malformed("could not read the request body: %w", err)
}
