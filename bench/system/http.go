package system

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

// web is Terrace's HTTP API.
type web struct {
	host  string
	login Login
}

// OpenHTTP reaches the database of OpenWire through Terrace's HTTP API. It can
// neither prepare nor load.
func OpenHTTP(address string) (Server, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" || u.User.Username() == "" || u.Port() == "" {
		return nil, errors.New("give http://USER@HOST:PORT")
	}
	password, _ := u.User.Password()
	return web{u.Host, Login{Database: Database, Role: u.User.Username(), Password: cmp.Or(password, os.Getenv("PGPASSWORD"))}}, nil
}

func (web) Kind() Kind { return Terrace }

func (web) Close() error { return nil }

func (w web) As(login Login) Server { return web{w.host, login.over(w.login)} }

func (w web) Connect(ctx context.Context) (Conn, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", w.host)
	if err != nil {
		return nil, err
	}
	head := fmt.Sprintf("POST /query/sql HTTP/1.1\r\nHost: %s\r\nAuthorization: Basic %s\r\nContent-Type: application/json\r\nDatabase: %s\r\n",
		w.host, base64.StdEncoding.EncodeToString([]byte(w.login.Role+":"+w.login.Password)), w.login.Database)
	return &webConn{socket: socket, in: bufio.NewReader(socket), head: head, tenant: w.login.Tenant}, nil
}

// webConn uses its socket on the caller's goroutine, as the other protocol's client
// does. Go's own client would take more of the shared cores than the server.
type webConn struct {
	socket       net.Conn
	in           *bufio.Reader
	head, tenant string
	request      []byte
	body         bytes.Buffer
}

func (c *webConn) Close() error { return c.socket.Close() }

func (c *webConn) SetTenant(tenant string) { c.tenant = tenant }

func (*webConn) Prepare(context.Context, string) (Statement, error) {
	return nil, errors.ErrUnsupported
}

func (*webConn) Load(context.Context, string, string) error { return errors.ErrUnsupported }

func (c *webConn) Query(_ context.Context, sql string, answer *Answer) error {
	status, err := c.post(sql)
	// A failure after the first rows shows only at the end.
	if err != nil || answer == nil && status == http.StatusOK && bytes.HasSuffix(c.body.Bytes(), []byte(`"exceptions":[]}`+"\n")) {
		return err
	}
	var reply struct {
		ResultTable struct{ Rows [][]json.RawMessage }
		Exceptions  []struct{ Message, SQLState string }
	}
	if err := json.Unmarshal(c.body.Bytes(), &reply); err != nil {
		return fmt.Errorf("status %d: %w", status, err)
	}
	if len(reply.Exceptions) > 0 {
		return &pgconn.PgError{Severity: "ERROR", Code: reply.Exceptions[0].SQLState, Message: reply.Exceptions[0].Message}
	}
	for i := 0; answer != nil && i < len(reply.ResultTable.Rows); i++ {
		*answer = append(*answer, texts(reply.ResultTable.Rows[i]))
	}
	return nil
}

func texts(values []json.RawMessage) []string {
	row := make([]string, len(values))
	for i, value := range values {
		if row[i] = null; json.Unmarshal(value, &row[i]) != nil {
			row[i] = string(value)
		}
	}
	return row
}

// post sends a query, and reads the answer into c.body.
func (c *webConn) post(sql string) (status int, err error) {
	body, err := json.Marshal(struct {
		SQL string `json:"sql"`
	}{sql})
	if err != nil {
		return 0, err
	}
	r := c.request[:0]
	r = append(r, c.head...)
	if c.tenant != "" {
		r = append(append(append(r, "Tenant: "...), c.tenant...), "\r\n"...)
	}
	r = strconv.AppendInt(append(r, "Content-Length: "...), int64(len(body)), 10)
	r = append(append(r, "\r\n\r\n"...), body...)
	c.request = r
	if _, err := c.socket.Write(c.request); err != nil {
		return 0, err
	}
	response, err := http.ReadResponse(c.in, nil)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	c.body.Reset()
	_, err = io.Copy(&c.body, response.Body)
	return response.StatusCode, err
}
