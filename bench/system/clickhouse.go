package system

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"
)

// loadBytes is about how much CSV goes into one request.
const loadBytes = 32 << 20

var unescapeTSV = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\t`, "\t", `\n`, "\n")

type clickHouse struct{ url string }

// OpenClickHouse reaches ClickHouse's HTTP interface at url.
func OpenClickHouse(url string) System { return clickHouse{url} }

func (clickHouse) Kind() Kind { return ClickHouse }

func (clickHouse) Close() error { return nil }

func (c clickHouse) Connect(context.Context) (Conn, error) {
	return clickHouseConn{c.url, &http.Client{Transport: &http.Transport{DisableCompression: true}}}, nil
}

type clickHouseConn struct {
	url    string
	client *http.Client
}

func (c clickHouseConn) Close() error {
	c.client.CloseIdleConnections()
	return nil
}

func (clickHouseConn) Prepare(context.Context, string) (Statement, error) {
	return nil, errors.ErrUnsupported
}

func (c clickHouseConn) Query(ctx context.Context, sql string, answer *Answer) error {
	if strings.HasPrefix(sql, "SELECT") || strings.HasPrefix(sql, "WITH") {
		// Without these, replaced rows are read, and outer joins and empty sums give zeros.
		sql += " SETTINGS final = 1, join_use_nulls = 1, aggregate_functions_null_for_empty = 1"
		if deadline, ok := ctx.Deadline(); ok {
			sql += fmt.Sprintf(", max_execution_time = %.0f", time.Until(deadline).Seconds()+1)
		}
	}
	body, err := c.post(ctx, strings.NewReader(sql))
	if err != nil || answer == nil {
		return err
	}
	for line := range strings.Lines(string(body)) {
		row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		for i := range row {
			row[i] = unescapeTSV.Replace(row[i])
		}
		*answer = append(*answer, row)
	}
	return nil
}

// Load sends the file in pieces, so no value in it may hold a line break.
func (c clickHouseConn) Load(ctx context.Context, table, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for more := lines.Scan(); more; {
		request := bytes.NewBufferString("INSERT INTO " + table + " SETTINGS input_format_csv_trim_whitespaces = 0 FORMAT CSV\n")
		for ; more && request.Len() < loadBytes; more = lines.Scan() {
			request.Write(lines.Bytes())
			request.WriteByte('\n')
		}
		if _, err := c.post(ctx, request); err != nil {
			return err
		}
	}
	return lines.Err()
}

func (c clickHouseConn) post(ctx context.Context, sql io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, sql)
	if err != nil {
		return nil, err
	}
	response, err := c.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %.300s", response.Status, bytes.TrimSpace(body))
	}
	return body, err
}
