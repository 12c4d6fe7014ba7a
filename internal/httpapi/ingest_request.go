package httpapi

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/terrace/terrace/internal/exec/spill"
	"github.com/terrace/terrace/internal/ingest/load"
	"github.com/terrace/terrace/internal/ingest/parquet"
	"github.com/terrace/terrace/internal/pgerr"
)

var errLongUpload = rejection{http.StatusRequestEntityTooLarge, spill.ErrLongSpool}

// uploadFormats has the option format for each type of body. Where it is empty,
// the bytes decide: curl calls any body a form.
var uploadFormats = map[string]string{
	"text/csv":                  "csv",
	"text/tab-separated-values": "tsv",
	"application/json":          "json",
	"application/x-ndjson":      "ndjson",
	"application/ndjson":        "ndjson",
	"application/jsonl":         "ndjson",
	parquet.MediaType:           "parquet",
	"application/x-parquet":     "parquet",
	"application/parquet":       "parquet",

	"application/octet-stream": "", "application/x-www-form-urlencoded": "", "text/plain": "", "application/gzip": "", "application/zstd": "",
}

// uploadCodings are known by their first bytes, as in a file.
var uploadCodings = []string{"", "identity", "gzip", "x-gzip", "zstd"}

func loadRequestOf(r *http.Request, body io.Reader) (load.Request, error) {
	request := load.Request{Table: r.PathValue("table"), Inputs: []load.Input{{Name: "request body", Data: body}}}
	if r.ContentLength > spill.MaxSpool {
		return request, errLongUpload
	}
	options, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return request, malformed("invalid query parameters: %w", err)
	}
	if err := addStated(options, r.Header); err != nil {
		return request, err
	}
	for name, values := range options {
		switch {
		case len(values) > 1:
			err = malformed(`the parameter "%s" may be given once`, name)
		case name == "key":
			request.Key = strings.FieldsFunc(values[0], func(r rune) bool { return r == ',' })
		case name == "name":
			request.Inputs[0].Name = values[0]
		default:
			err = request.Options.Set(name, values[0])
		}
		if err != nil {
			return request, err
		}
	}
	return request, nil
}

// addStated adds what the headers say of the body. A parameter goes before them.
func addStated(options url.Values, header http.Header) error {
	if coding := strings.Join(header["Content-Encoding"], ", "); !slices.Contains(uploadCodings, strings.ToLower(coding)) {
		return rejection{http.StatusUnsupportedMediaType, pgerr.Unsupported("the Content-Encoding " + coding).WithHint("Use gzip or zstd.")}
	}
	stated := cmp.Or(header.Get("Content-Type"), "application/octet-stream")
	mediaType, parameters, err := mime.ParseMediaType(stated)
	format, known := uploadFormats[mediaType]
	if err != nil || !known {
		return rejection{http.StatusUnsupportedMediaType, pgerr.Unsupported("the Content-Type "+stated).
			WithHint("Send the file itself as the body: as text/csv, application/x-ndjson, %s or application/octet-stream.", parquet.MediaType)}
	}
	for name, value := range map[string]string{"format": format, "encoding": parameters["charset"]} {
		if value != "" && !options.Has(name) {
			options.Set(name, value)
		}
	}
	return nil
}
