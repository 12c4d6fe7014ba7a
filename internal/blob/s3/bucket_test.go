package s3

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/terrace/terrace/internal/blob"
	"github.com/terrace/terrace/internal/pgerr"
	"github.com/terrace/terrace/internal/servicetest"
)

// serve returns a bucket whose requests go to a handler.
func serve(t *testing.T, handle http.HandlerFunc) *Bucket {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	servicetest.SetAWSEnv(t, server.Listener.Addr().String())
	b, err := Connect(t.Context(), "s3://bucket/prefix")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func fail(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

func TestURLs(t *testing.T) {
	serve(t, nil)
	for url, want := range map[string]string{
		"s3://b": "s3://b", "s3://b/": "s3://b", "s3://b/p/q/": "s3://b/p/q",
		"b/p": "", "s3://": "", "s3:///p": "", "s3://b//p": "", "s3://b/p/../q": "",
	} {
		b, err := Connect(t.Context(), url)
		if want == "" && !pgerr.Is(err, pgerr.InvalidParameterValue) || want != "" && (err != nil || b.String() != want || !b.client.Options().UsePathStyle) {
			t.Errorf("%s: got %v, %v", url, b, err)
		}
	}
}

func TestPutIfAbsentLearnsItsOutcome(t *testing.T) {
	for script, want := range map[string]string{
		"ok":                      "written",
		"412 mine":                "written",
		"412 other":               "taken",
		"409 none ok":             "written",
		"409 none 412 other":      "taken",
		"500 mine":                "written",
		"hang mine":               "written",
		"hang other":              "taken",
		"hang none 412 mine":      "written",
		"break none ok":           "written",
		"break short mine":        "written",
		"slow none ok":            "written",
		"busy none busy none ok":  "written",
		"403":                     "failed",
		"409 none 403":            "failed",
		"break none 403":          "unknown",
		"hang":                    "unknown",
		"500 403 412 403 412 403": "unknown",
	} {
		t.Run(script, func(t *testing.T) {
			b := serve(t, play(script))
			if strings.Contains(script, "hang") {
				b.transport.patience = 250 * time.Millisecond
			}
			err, got := b.PutIfAbsent("slot", []byte("mine")), "failed"
			switch {
			case err == nil:
				got = "written"
			case errors.Is(err, fs.ErrExist):
				got = "taken"
			case pgerr.Is(err, pgerr.TransactionResolutionUnknown):
				got = "unknown"
			}
			if got != want {
				t.Errorf("got %s (%v), want %s", got, err, want)
			}
		})
	}
}

// play answers by a script, which has a step for each request. Its last step is repeated.
func play(script string) http.HandlerFunc {
	var mu sync.Mutex
	steps := strings.Fields(script)
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		step := steps[0]
		steps = steps[min(1, len(steps)-1):]
		mu.Unlock()
		act(w, r, step)
	}
}

func act(w http.ResponseWriter, r *http.Request, step string) {
	switch step {
	case "ok":
	case "mine", "other":
		fmt.Fprint(w, step)
	case "none":
		fail(w, http.StatusNotFound, "NoSuchKey")
	case "slow":
		fail(w, http.StatusBadRequest, "RequestTimeout")
	case "busy":
		fail(w, http.StatusServiceUnavailable, "SlowDown")
	case "hang":
		<-r.Context().Done()
	case "break":
		panic(http.ErrAbortHandler)
	case "short":
		w.Header().Set("Content-Length", "4")
		fmt.Fprint(w, "mi")
	default:
		var status int
		_, _ = fmt.Sscan(step, &status)
		fail(w, status, "Failed")
	}
}

func TestReadsAreRetried(t *testing.T) {
	for script, succeeds := range map[string]bool{
		"hang mine": true, "short mine": true, "500 break mine": true, "500 500 500 mine": false, "403 mine": false,
		strings.Repeat("busy ", throttledAttempts-1) + "mine": true, "busy": false,
	} {
		b := serve(t, play(script))
		b.transport.patience = 250 * time.Millisecond
		if got, err := blob.Get(b, "file"); (string(got) == "mine") != succeeds || (err == nil) != succeeds {
			t.Errorf("%s: got %q, %v", script, got, err)
		}
	}
}

func TestProbeRefusesAStoreThatIgnoresConditions(t *testing.T) {
	b := serve(t, func(http.ResponseWriter, *http.Request) {})
	if err := b.Prepare(t.Context()); !pgerr.Is(err, pgerr.FeatureNotSupported) {
		t.Errorf("got %v", err)
	}
}

func TestMissingBucketIsNoMissingFile(t *testing.T) {
	b := serve(t, func(w http.ResponseWriter, _ *http.Request) { fail(w, http.StatusNotFound, "NoSuchBucket") })
	if _, err := b.Open("file"); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestDeleteRetriesOrReportsEachKey(t *testing.T) {
	for codes, succeeds := range map[string]bool{
		"AccessDenied": false, "NoSuchKey": true, "InternalError SlowDown SlowDown SlowDown": true, "InternalError InternalError InternalError": false,
	} {
		var requests atomic.Int64
		b := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			if codes, n := strings.Fields(codes), int(requests.Add(1)); n <= len(codes) {
				fmt.Fprintf(w, "<DeleteResult><Error><Key>prefix/b</Key><Code>%s</Code></Error></DeleteResult>", codes[n-1])
			}
		})
		b.transport.patience = 250 * time.Millisecond
		if err := b.Delete("a", "b"); (err == nil) != succeeds || err != nil && !strings.Contains(err.Error(), "s3://bucket/prefix/b") {
			t.Errorf("%s: got %v", codes, err)
		}
	}
}

func TestListThatIsCutShortFails(t *testing.T) {
	b := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<ListBucketResult><IsTruncated>true</IsTruncated><Contents><Key>prefix/a</Key></Contents></ListBucketResult>")
	})
	if files, err := b.List(""); !pgerr.Is(err, pgerr.IOError) {
		t.Errorf("got %v, %v", files, err)
	}
}

func TestOnlyOldUploadsAreAborted(t *testing.T) {
	aborted := make(chan string, 2)
	b := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			aborted <- r.URL.Path
			return
		}
		const upload = "<Upload><Key>%s</Key><UploadId>1</UploadId><Initiated>%s</Initiated></Upload>"
		prefix, now := r.URL.Query().Get("prefix"), time.Now().UTC()
		fmt.Fprintf(w, "<ListMultipartUploadsResult>"+upload+upload+"</ListMultipartUploadsResult>",
			prefix+"new", now.Format(time.RFC3339), prefix+"old", now.Add(-abandonTime).Format(time.RFC3339))
	})
	if err := b.abortAbandoned(t.Context()); err != nil || len(aborted) != 1 || <-aborted != "/bucket/prefix/old" {
		t.Errorf("got %v", err)
	}
}

func TestFailedUploadIsNotCompleted(t *testing.T) {
	methods := make(chan string, 10)
	b := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if methods <- r.Method; r.Method == http.MethodPut {
			fail(w, http.StatusForbidden, "AccessDenied")
			return
		}
		fmt.Fprint(w, "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
	})
	w, _ := b.Create("large")
	_, written := w.Write(make([]byte, partBytes+1))
	committed := w.Commit()
	w.Abort()
	if written == nil || committed == nil || len(methods) != 3 || <-methods+<-methods+<-methods != "POSTPUTDELETE" {
		t.Errorf("the write gave %v, and the commit %v", written, committed)
	}
}

func TestCompletionWhoseAnswerIsLost(t *testing.T) {
	for size, succeeds := range map[int]bool{partBytes + 1: true, 1: false} {
		complete := play("break none")
		b := serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Query().Has("uploads"):
				fmt.Fprint(w, "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
			case r.Method == http.MethodPost:
				complete(w, r)
			case r.Method == http.MethodGet:
				w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%[1]d/%d", size-1, size))
				fmt.Fprint(w, "0")
			}
		})
		if err := blob.Put(b, "large", make([]byte, partBytes+1)); (err == nil) != succeeds {
			t.Errorf("with %d bytes stored: got %v", size, err)
		}
	}
}

func TestCompletionMayTakeLongWhileSpacesCome(t *testing.T) {
	const patience = 100 * time.Millisecond
	b := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("uploads") {
			fmt.Fprint(w, "<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
		} else if r.Method == http.MethodPost {
			for range 4 * 2 * longPatience {
				fmt.Fprint(w, " ")
				_ = http.NewResponseController(w).Flush()
				time.Sleep(patience / 4)
			}
			fmt.Fprint(w, "<CompleteMultipartUploadResult></CompleteMultipartUploadResult>")
		}
	})
	b.transport.patience = patience
	if err := blob.Put(b, "large", make([]byte, partBytes+1)); err != nil {
		t.Error(err)
	}
}
