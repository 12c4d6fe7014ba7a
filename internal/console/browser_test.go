//go:build integration

package console_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/terrace/terrace/internal/ingest/survey"
)

const (
	hostile = `<img src=x onerror=alert(1)>`
	// drawn is each series of the chart, with the texts of its points.
	drawn = `(await import("/console/lib/libraries.js")).Chart.getChart(document.querySelector("canvas")).data.datasets
		.map((s) => s.label + "=" + s.data.map((p) => p.text)).join(" ")`
	editorText = `document.querySelector(".editor").shadowRoot.querySelector(".cm-content").innerText`
)

var shortcut = map[bool]chromedp.Modifier{false: kb.ModifierCtrl, true: kb.ModifierMeta}[runtime.GOOS == "darwin"]

// TestConsole is one visit, each of whose steps starts where the last has ended.
func TestConsole(t *testing.T) {
	b := newTab(t)
	b.contains(b.sql("", `CREATE TABLE sales (day date, shop text, amount numeric, "`+hostile+`" int);
		INSERT INTO sales VALUES ('2026-01-01', 'a', 1.50), ('2026-01-01', 'b', 2), ('2026-01-02', 'a', 3), ('2026-01-02', 'b', 4)`), "INSERT 0 4")
	for _, step := range []struct {
		name string
		run  func(tab)
	}{
		{"sign-in", signIn}, {"links", links}, {"schema", schema}, {"values", values}, {"many rows", manyRows}, {"plan", plan},
		{"upload", upload}, {"activity", activity}, {"tenants", tenants}, {"feeds", feeds}, {"nodes", nodes}, {"another role", anotherRole},
	} {
		if !t.Run(step.name, func(t *testing.T) { step.run(tab{t, b.ctx, b.base}) }) {
			return
		}
	}
}

func (b tab) run(sql string) {
	b.Helper()
	b.fill(".editor", sql)
	b.press(kb.Enter, shortcut)
}

func (b tab) follow(link url.Values) {
	b.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](`location.hash = "#/query?` + link.Encode() + `"`))
	b.await(editorText, link.Get("sql"))
}

func signIn(b tab) {
	b.do(chromedp.Navigate(b.base))
	b.fill("#password", "wrong")
	b.press(kb.Enter)
	b.see(".failure", "password authentication failed")
	b.fill("#password", password)
	b.press(kb.Enter)
	b.see("[aria-current]", "Query")
	b.click("#theme")
	b.await("getComputedStyle(document.body).colorScheme + JSON.stringify([localStorage, sessionStorage, document.cookie])", `dark[{"theme":"dark"},{},""]`)
}

func links(b tab) {
	for sql, want := range map[string]string{"DELETE FROM sales RETURNING 1": "25006", "SET TRANSACTION READ WRITE; DELETE FROM sales": "42601"} {
		b.follow(url.Values{"sql": {sql}, "every": {"1"}})
		b.see(".panel", "Results appear here")
		b.click("#run")
		b.see(".failure", want)
	}
	b.follow(url.Values{"sql": {"SELECT day, shop, amount FROM sales"}, "view": {"line"}, "every": {"1"}})
	b.click("#run")
	b.await(drawn, "a=1.50,3 b=2,4")
	b.sql("", "INSERT INTO sales VALUES ('2026-01-03', 'b', 5)")
	b.await(drawn, "a=1.50,3 b=2,4,5")

	b.click("#allow")
	b.run("INSERT INTO sales (shop) VALUES ('once') RETURNING shop")
	b.see(".failure", "25006")
	b.contains(b.sql("", "DELETE FROM sales WHERE shop = 'once'"), "DELETE 1")
}

func schema(b tab) {
	b.click("summary[title=sales]")
	b.see(".schema .column .name", "day|shop|amount|"+hostile)
	b.fill(".editor", "SELECT * FROM sales WHERE ")
	b.press("amo")
	b.await(`document.querySelector(".editor").shadowRoot.querySelector("[role=option]").textContent`, "amountnumeric")
	b.click(".schema .column:nth-child(4)")
	b.await(editorText, `"`+hostile+`"`)
	// Typing over a selection makes the browser set a style.
	b.press("a", shortcut)
	b.press("7")
	b.await(editorText+`.trim() === "7"`, "true")
}

func values(b tab) {
	b.run(`SELECT '` + hostile + `' AS "=a", 9007199254740993, 0.10000000000000000001, -5, NULL, '=1+1', ' @x;-y', '"]]}\', E'a\n=b'`)
	b.click("#view-table")
	b.see("[role=gridcell]", hostile+`|9007199254740993|0.10000000000000000001|-5|NULL|=1+1| @x;-y|"]]}\`)
	b.await(`document.querySelector("main img")`, "null")

	saved := b.download()
	b.contains(saved, "\ufeff\"'=a\",")
	b.contains(saved, `"`+hostile+`",9007199254740993,0.10000000000000000001,-5,,"'=1+1","' @x;'-y","""]]}\","a`+"\n'=b\"\r\n")
}

func (b tab) download() string {
	dir := b.TempDir()
	progress := chromedp.BrowserEvents(b.ctx, browser.DownloadProgress)
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, EventsEnabled: new(true)})
	check(b, err)
	b.click("#download")
	for event, err := range progress {
		if check(b, err); event.State != browser.DownloadProgressStateInProgress {
			break
		}
	}
	saved, err := os.ReadFile(filepath.Join(dir, "result.csv"))
	check(b, err)
	return string(saved)
}

func manyRows(b tab) {
	b.run(`SELECT n, '"]' || repeat('x', n / 200001 * 1000) FROM generate_series(1, 210000) n`)
	b.see("#status", "The first 200,000 of 210,000 rows")
	b.click("[role=gridcell]")
	b.press(kb.End, shortcut)
	b.press(kb.ArrowLeft)
	b.see("#cursor", "200000")
	b.await(`document.querySelectorAll("[role=row]").length < 100`, "true")
	var want strings.Builder
	for n := 1; n <= 210000; n++ {
		fmt.Fprintf(&want, "%d,\"\"\"]%s\"\r\n", n, strings.Repeat("x", n/200001*1000))
	}
	if _, rows, _ := strings.Cut(b.download(), "\n"); rows != want.String() {
		b.Errorf("the download has %d bytes of rows, want %d", len(rows), want.Len())
	}

	b.run("SELECT 1 / (250000 - n) FROM generate_series(1, 250000) n")
	b.see(".failure", "division by zero")
}

func plan(b tab) {
	b.fill(".editor", "SELECT shop, count(*) FROM sales GROUP BY 1")
	b.click("#explain")
	b.see(".plan li li .step", "Scan sales")
	b.see(".plan li li .rows", "5 rows")
	b.see(".plan li li .time", " ms")
	b.fill(".editor", "DELETE FROM sales")
	b.click("#explain")
	b.see(".plan", "planned but not run")
	b.contains(b.sql("", "SELECT count(*) FROM sales"), "[[5]]")
}

func upload(b tab) {
	file := filepath.Join(b.TempDir(), "My export.csv")
	check(b, os.WriteFile(file, []byte("Sales of <b>\nSold on;Price\n01/02/2026;1,50\n01/02/2026;2,25\n09/02/2026;4,00\n"), 0o600))
	b.click(`nav [href="#/upload"]`)
	for _, setting := range survey.Settings {
		b.await(`[...document.forms[0].elements["`+setting.Name+`"].children].map((e) => e.value).sort()`, strings.Join(slices.Sorted(slices.Values(setting.Choices)), ","))
	}
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.click("#load")
	b.click(".failure [value=dmy]")
	b.see(".loaded h2", "Loaded 3 rows into the new table my_export")
	b.see(".loaded .notices", `My export.csv: left out the lines above line 2, from "Sales of <b>" on`)
	b.click("#chart-it")
	b.await(drawn, "=3.75,4.00")
	b.click("#view-bar")
	b.await(`document.querySelector("canvas").ariaLabel`, "A bar chart")
	b.await(drawn, "=3.75,4.00")
}

func activity(b tab) {
	answer := make(chan string, 1)
	go func() { answer <- b.sql("", "SELECT pg_sleep(600) -- "+hostile) }()
	b.click(`nav [href="#/activity"]`)
	b.see("td pre", "pg_sleep(600)")
	b.click("td button")
	b.contains(<-answer, "57014")
}

func tenants(b tab) {
	const tenant = "o'" + hostile
	b.sql(tenant, "TABLE sales")
	b.click(`nav [href="#/tenants"]`)
	b.click(`td [aria-label*="onerror"]`)
	b.fill("#quota-rate", "many")
	b.press(kb.Enter)
	b.see("dialog .failure", "22023")
	b.fill("#quota-rate", "0.001")
	b.press(kb.Enter)
	b.see("td", "|0.001 /s|")
	b.sql(tenant, "TABLE sales")
	b.contains(b.sql(tenant, "TABLE sales"), "54T01")
}

func feeds(b tab) {
	broker, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(1, "sold"))
	check(b, err)
	defer broker.Close()
	producer, err := kgo.NewClient(kgo.SeedBrokers(broker.ListenAddrs()...), kgo.DefaultProduceTopic("sold"))
	check(b, err)
	defer producer.Close()
	check(b, producer.ProduceSync(b.Context(), kgo.StringRecord(`{"amount": 1}`), kgo.StringRecord(hostile)).FirstErr())
	source := "kafka://" + broker.ListenAddrs()[0]
	b.contains(b.sql("", `CREATE SUBSCRIPTION "a""b" CONNECTION '`+source+`' PUBLICATION sold WITH (target_table = 'sales')`), `"exceptions":[]`)

	b.click(`nav [href="#/feeds"]`)
	b.see("td", `a"b|running|`+source+"|0 ms|0|–|1|1|Pause")
	b.see("td pre", hostile)
	b.click("td button")
	b.see("td", "|paused|")
	b.click("td button")
	b.see("td", "|running|")
	b.contains(b.sql("", `DROP SUBSCRIPTION "a""b"`), `"exceptions":[]`)
}

func nodes(b tab) {
	b.click(`nav [href="#/nodes"]`)
	b.see("td", "this one|serving")
}

func anotherRole(b tab) {
	for _, sql := range []string{"CREATE USER ann PASSWORD 'p'", `CREATE DATABASE "café"`, `GRANT CONNECT ON DATABASE "café" TO ann`} {
		b.contains(b.sql("", sql), `"exceptions":[]`)
	}
	b.click("#sign-out")
	b.fill("#role", "ann")
	b.fill("#password", "p")
	b.fill("#database", "café")
	b.press(kb.Enter)
	b.click(`nav [href="#/tenants"]`)
	b.see("#database, td", "café|ann|0|0")
	b.await(`[...document.querySelectorAll("main button")].some((e) => e.checkVisibility())`, "false")

	b.sql("", "ALTER ROLE ann PASSWORD 'other'")
	b.see(".sign-in .failure", "password authentication failed")
}
