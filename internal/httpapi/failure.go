package httpapi

import (
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/tenant/login"
	"github.com/terrace/terrace/internal/tenant/quota"
)

// Apache Pinot's error codes.
const (
	badJSON       = 100
	badSyntax     = 150
	accessDenied  = 180
	unknownTable  = 190
	failedRunning = 200
	shuttingDown  = 210
	overCapacity  = 211
	timedOut      = 250
	tooMany       = 429
	internal      = 450
	invalid       = 700
	unknownColumn = 710
)

// verdict is how an error is reported: with an HTTP status, and a code of Pinot's.
type verdict struct{ status, code int }

// verdicts is by SQLSTATE, or else by its class. The rest are faults of a
// statement that showed as it ran.
var verdicts = map[pgerr.Code]verdict{
	"08":                        {http.StatusInternalServerError, internal},
	"0A":                        {http.StatusBadRequest, invalid},
	pgerr.UniqueViolation:       {http.StatusConflict, failedRunning},
	"28":                        {http.StatusUnauthorized, accessDenied},
	pgerr.InvalidCatalogName:    {http.StatusNotFound, unknownTable},
	"40":                        {http.StatusConflict, failedRunning},
	"42":                        {http.StatusBadRequest, invalid},
	pgerr.InsufficientPrivilege: {http.StatusForbidden, accessDenied},
	pgerr.SyntaxError:           {http.StatusBadRequest, badSyntax},
	pgerr.UndefinedColumn:       {http.StatusBadRequest, unknownColumn},
	pgerr.UndefinedTable:        {http.StatusNotFound, unknownTable},
	"53":                        {http.StatusServiceUnavailable, overCapacity},
	pgerr.QuotaExceeded:         {http.StatusTooManyRequests, tooMany},
	pgerr.ObjectInUse:           {http.StatusConflict, failedRunning},
	pgerr.LockNotAvailable:      {http.StatusConflict, failedRunning},
	"57":                        {http.StatusServiceUnavailable, shuttingDown},
	pgerr.QueryCanceled:         {http.StatusGatewayTimeout, timedOut},
	"58":                        {http.StatusInternalServerError, internal},
	"XX":                        {http.StatusInternalServerError, internal},
}

// rejection is a fault of a request rather than of its SQL.
type rejection struct {
	status int
	cause  *pgerr.Error
}

func (r rejection) Error() string { return r.cause.Message }

func (r rejection) Unwrap() error { return r.cause }

func malformed(format string, args ...any) error {
	return rejection{http.StatusBadRequest, pgerr.New(pgerr.ProtocolViolation, format, args...)}
}

func judge(err error) verdict {
	if r, ok := errors.AsType[rejection](err); ok {
		return verdict{r.status, badJSON}
	}
	if errors.Is(err, login.ErrSlowed) {
		return verdict{http.StatusTooManyRequests, tooMany}
	}
	state := pgerr.From(err).Code
	for _, key := range [...]pgerr.Code{state, state[:2]} {
		if v, ok := verdicts[key]; ok {
			return v
		}
	}
	return verdict{http.StatusBadRequest, failedRunning}
}

// report is an error or a notice, as JSON has it.
type report struct {
	ErrorCode int        `json:"errorCode,omitempty"`
	Message   string     `json:"message"`
	SQLState  pgerr.Code `json:"sqlState"`
	Detail    string     `json:"detail,omitempty"`
	Hint      string     `json:"hint,omitempty"`
	Where     string     `json:"where,omitempty"`
}

func reportOf(e *pgerr.Error, code int) report {
	return report{code, e.Message, e.Code, e.Detail, e.Hint, e.Where}
}

func appendReports(dst []byte, reports ...report) []byte {
	text, _ := json.Marshal(reports) // Any strings and integers can be encoded.
	return append(dst, text...)
}

// appendException appends the last member of an answer that has failed.
func appendException(dst []byte, err error) []byte {
	return append(appendReports(append(dst, `"exceptions":`...), reportOf(pgerr.From(err), judge(err).code)), "}\n"...)
}

func writeFailure(w http.ResponseWriter, err error) {
	status := judge(err).status
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", `Basic realm="Terrace", charset="UTF-8"`)
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(retryAfter(err).Seconds()))))
	}
	w.Header()["Content-Type"] = jsonType
	w.WriteHeader(status)
	_, _ = w.Write(appendException([]byte{'{'}, err))
}

func retryAfter(err error) time.Duration {
	if refusal, ok := errors.AsType[*quota.Refusal](err); ok {
		return refusal.Wait
	}
	return time.Second
}
