// Loads a file into a table, and leads on to a chart of it.

import { button, div, el, field, fill, page, setText, span } from "../dom.js";
import { failureBox } from "../failure.js";
import { bytes, count } from "../format.js";
import { open } from "../link.js";
import { suggestChart } from "../query/suggest.js";
import { optionFields, suggestions } from "./options.js";

function tableNameFor(file) {
  const name = file.name.replace(/(\.[a-z]+)?(\.gz|\.zst)?$/i, "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^_|_$/g, "");
  return /^\p{L}/u.test(name) ? name : `table_${name}`;
}

function report(client, failure, { table, created, rows, columns, notices = [] }) {
  const chart = () => suggestChart(client, table, columns).then((parameters) => open("query", parameters), failure.show);
  return div("card upload loaded",
    el("h2", { role: "status" }, `Loaded ${count(rows, "row")} into ${created ? "the new table " : ""}${table}`),
    notices.length > 0 && div("notices", notices.map(({ message }) => div("", message))),
    div("fields", columns.map(({ name, type }) => div("", span("", name), el("code", { className: "muted" }, type)))),
    div("bar", button("Chart it", chart, { id: "chart-it", className: "primary" }),
      button("See its rows", () => open("query", { sql: `SELECT * FROM ${table} LIMIT 1000` }))));
}

export function createUpload(client) {
  const failure = failureBox();
  const outcome = el("div");
  const [title, subtitle] = [el("strong"), span("muted")];
  const picker = el("input", { id: "file", type: "file", required: true, onchange: picked });
  const drop = el("label", { className: "drop", ondragenter: hover, ondragleave: hover, ondrop: hover }, title, subtitle, picker);
  const table = el("input", { id: "table", required: true, spellcheck: false, placeholder: "Created if it is missing" });
  const more = el("details", {}, el("summary", {}, "Options"), optionFields());
  const submit = el("button", { id: "load", className: "primary" }, "Load");
  const stop = button("Stop", () => loading.abort(), { className: "danger", hidden: true });
  const form = el("form", { className: "card upload", onsubmit }, drop,
    div("fields", field("Table", table), field("Key, to replace rows by", el("input", { name: "key", placeholder: "Optional, such as id" }))),
    failure.element, more, div("bar", submit, stop));
  let loading, database;

  function hover({ type }) {
    drop.classList.toggle("over", type === "dragenter");
  }

  function picked() {
    const [file] = picker.files;
    setText(title, file?.name ?? "Drop a file here, or choose one");
    setText(subtitle, file ? bytes(file.size) : "CSV, TSV, JSON, NDJSON or Parquet; plain, gzip or zstd");
    table.value = file ? tableNameFor(file) : "";
    failure.show();
  }

  function setBusy(busy) {
    submit.disabled = picker.disabled = busy;
    stop.hidden = !busy;
    setText(submit, busy ? "Loading…" : "Load");
  }

  /** Shows a failure, with a button for each value that would settle it. */
  function refused(error) {
    const { name, choices } = suggestions(error.hint);
    const control = form.elements[name];
    const buttons = choices.map(([value, label]) => button(label, () => {
      // An option that is set must be in sight, or it could misread the next file.
      more.open = true;
      control.value = value;
      form.requestSubmit();
    }, { value }));
    failure.show(error, ...buttons);
    if (control && buttons.length === 0) more.open = true;
    (buttons[0] ?? control ?? submit).focus();
  }

  async function onsubmit(event) {
    event.preventDefault();
    const [file] = picker.files;
    const parameters = new URLSearchParams([["name", file.name], ...new FormData(form)].filter(([, value]) => value));
    loading = new AbortController();
    failure.show();
    fill(outcome);
    setBusy(true);
    const path = `ingest/${encodeURIComponent(table.value)}?${parameters}`;
    await client.post(path, file, { type: "application/octet-stream", signal: loading.signal }).finally(() => setBusy(false)).then(loaded, refused);
  }

  function loaded(answer) {
    form.reset();
    more.open = false;
    picked();
    fill(outcome, report(client, failure, answer)).querySelector("button").focus();
  }

  picked();
  return {
    element: page("Upload", "A file is loaded whole or not at all. Its separator, header and types are worked out.", form, outcome),
    show() {
      if (database !== client.database) fill(outcome);
      database = client.database;
    },
  };
}
