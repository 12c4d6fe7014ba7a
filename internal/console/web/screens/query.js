// The editor with the schema beside it and the results under it.

import { button, div, el, inline, options, span } from "../dom.js";
import { linkTo } from "../link.js";
import { poll } from "../poll.js";
import { schemaBrowser } from "../query/browser.js";
import { createEditor } from "../query/editor.js";
import { explain } from "../query/plan.js";
import { createResults } from "../query/results.js";
import { readSchema } from "../query/schema.js";

const intervals = ["1", "2", "5", "10", "30"];
const quotaExceeded = "54T01";
const modifier = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";

export function createQuery(client) {
  const editor = createEditor({ "Mod-Enter": run, "Shift-Mod-Enter": showPlan });
  const results = createResults(client.signal);
  const browser = schemaBrowser({ insert: editor.insert, preview: (table) => run(`SELECT * FROM ${table.quoted} LIMIT 1000`) });
  const tenant = el("input", { id: "tenant", placeholder: "none", size: 6 });
  const every = el("select", { id: "every", onchange: repeat }, options([["", "Off"], ...intervals.map((s) => [s, `Every ${s} s`])]));
  const stop = button("Stop", () => running.abort(), { id: "stop", className: "danger", hidden: true });
  const share = button("Copy link", copyLink, { id: "share", className: "quiet", hidden: !navigator.clipboard });
  // While this shows, the editor's text is that of a stranger, and may only read.
  const linked = el("div", { className: "banner", hidden: true },
    "This SQL came from a link. Read it, then press Run. It is run as one read-only query.", div("gap"),
    button("Allow writes", () => (linked.hidden = true), { id: "allow" }));

  let visit, database;
  let running = new AbortController();
  let repeating = new AbortController();
  /** The last request that gave rows, which a refresh repeats. */
  let shown;

  /** Does work that the user can stop, unless there is some already. */
  async function attempt(work) {
    if (!stop.hidden) return;
    repeating.abort();
    running = new AbortController();
    stop.hidden = false;
    results.begin();
    await work({ tenant: tenant.value, signal: running.signal }).catch(results.fail);
    stop.hidden = true;
    repeat();
  }

  function run(sql = editor.statement()) {
    if (!sql.trim()) return;
    attempt(async (settings) => {
      shown = undefined;
      const result = await client.query(sql, { ...settings, readOnly: !linked.hidden });
      results.show(result);
      if (result.columns) shown = { sql, tenant: settings.tenant };
      else loadSchema();
    });
  }

  function showPlan() {
    if (editor.statement().trim()) attempt(async (settings) => results.showPlan(await explain(client, editor.statement(), settings)));
  }

  /** Starts refreshing the result, which never repeats a write. */
  async function repeat() {
    repeating.abort();
    repeating = new AbortController();
    const [seconds, request, signal] = [Number(every.value), shown, AbortSignal.any([repeating.signal, visit])];
    if (!seconds || !request || !stop.hidden) return;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    const refresh = async () => results.refresh(await client.query(request.sql, { tenant: request.tenant, readOnly: true, signal }));
    poll(signal, seconds, refresh, (failure) => {
      results.warn(failure);
      if (!failure?.sqlState || failure.sqlState === quotaExceeded) return;
      every.value = "";
      repeating.abort();
    });
  }

  function loadSchema() {
    Promise.all([readSchema(client, visit), client.listDatabases()]).then(([tables]) => {
      browser.show(tables);
      editor.complete(tables);
    }, browser.fail);
  }

  async function copyLink() {
    const parameters = [["database", client.database], ["sql", editor.statement()], ["tenant", tenant.value], ["every", every.value], ...results.choices()];
    await navigator.clipboard.writeText(linkTo("query", parameters.filter(([, value]) => value)));
    share.textContent = "Copied";
    setTimeout(() => (share.textContent = "Copy link"), 1500);
  }

  function show({ parameters, trusted, signal }) {
    visit = signal;
    if (parameters.has("sql") || database !== client.database) {
      shown = undefined;
      results.clear();
    }
    database = client.database;
    if (parameters.has("sql")) {
      editor.setText(parameters.get("sql"));
      linked.hidden = trusted;
      tenant.value = parameters.get("tenant") ?? "";
      every.value = intervals.includes(parameters.get("every")) ? parameters.get("every") : "";
      results.choose(parameters);
    }
    results.redraw();
    loadSchema();
    editor.focus();
    repeat();
    if (trusted) run();
  }

  const toolbar = div("bar toolbar",
    button(["Run", span("keys", `${modifier} ↵`)], () => run(), { id: "run", className: "primary", title: "Runs the selection, or else all" }),
    button("Explain", showPlan, { id: "explain", title: `${modifier}+Shift+Enter` }), stop, div("gap"),
    inline("Tenant", tenant), inline("Refresh", every), share);
  return { element: div("query", browser.element, div("work", linked, editor.element, toolbar, results.element)), show };
}
