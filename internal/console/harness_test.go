//go:build integration

package console_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/terrace/terrace/internal/httpapi"
	"github.com/terrace/terrace/internal/session"
)

const (
	password = "sé:cret"
	patience = 30 * time.Second
)

// tab is a page of Chromium, and the server that it may reach.
type tab struct {
	*testing.T
	ctx  context.Context
	base string
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func serve(t *testing.T) (base string) {
	logger := slog.New(slog.DiscardHandler)
	engine, err := session.Open(session.Config{Dir: t.TempDir(), Logger: logger})
	check(t, err)
	check(t, engine.InitPassword(func() (string, error) { return password, nil }))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	server := httpapi.NewServer(engine, httpapi.Config{Logger: logger})
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		server.Close()
		check(t, engine.Close())
	})
	return "http://" + listener.Addr().String()
}

// newTab fails the test on an uncaught exception, or a breach of the page's policy.
func newTab(t *testing.T) tab {
	program, err := exec.LookPath("chromium")
	check(t, err)
	base := serve(t)
	// The defaults turn background networking off, and the sandbox only for root.
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err == nil && (m.Type == chromedp.ConsoleException || m.Source == "security") {
				t.Errorf("%s:%d: %s", m.URL, m.Line+1, m.Text)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stop()
		<-done
	})
	return tab{t, ctx, base}
}

// sql runs statements beside the browser, and returns the server's answer.
func (b tab) sql(tenant, text string) string {
	body, _ := json.Marshal(map[string]string{"sql": text})
	r, err := http.NewRequestWithContext(b.Context(), http.MethodPost, b.base+"/query/sql", strings.NewReader(string(body)))
	if err != nil {
		return err.Error()
	}
	r.SetBasicAuth(session.Superuser, password)
	r.Header.Set("Tenant", tenant)
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	return string(answer)
}

func (b tab) contains(got, want string) {
	b.Helper()
	if !strings.Contains(got, want) {
		b.Fatalf("no %q in %q", want, got)
	}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b, chromedp.Do(ctx, steps...))
}

func (b tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) press(keys string, modifiers ...chromedp.Modifier) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// write replaces the text of what has the focus.
func (b tab) write(text string) {
	b.Helper()
	b.press("a", shortcut)
	b.press("\b")
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	check(b, err)
}

func (b tab) fill(selector, text string) {
	b.Helper()
	b.click(selector)
	b.write(text)
}

// await waits until some text is in the value of an expression.
func (b tab) await(expression, want string) {
	b.Helper()
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("(async () => String("+expression+"))()", chromedp.EvalAwaitPromise))
		if strings.Contains(got, want) {
			return
		}
		if time.Since(began) > patience {
			page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.Fatalf("%s is %q (%v), without %q. The page reads:\n%.2000s", expression, got, err, want, page)
		}
	}
}

// see waits for the texts of the elements that match a selector, with bars between them.
func (b tab) see(selector, want string) {
	b.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join("|")`, selector), want)
}
