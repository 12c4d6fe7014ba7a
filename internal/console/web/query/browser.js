// The list of schemas, tables and columns.

import { button, div, el, fill, span } from "../dom.js";
import { failureBox } from "../failure.js";

/** Returns { element, show(tables), fail }. It calls insert with a column's name, and preview with a table. */
export function schemaBrowser({ insert, preview }) {
  const failure = failureBox();
  const list = div("tables");
  const filter = el("input", { type: "search", placeholder: "Find a table or column", ariaLabel: "Find a table or column", oninput: render });
  const opened = new Set();
  let tables = [];

  const columnEntry = ({ name, quoted, type }) =>
    button([span("name", name), span("type", type)], () => insert(quoted), { className: "column", title: `Insert ${quoted}` });

  function tableEntry(table) {
    const columns = div("columns");
    const entry = el("details", { open: opened.has(table.quoted) },
      el("summary", { title: table.quoted }, span("name", table.name), table.view && span("tag", "view")), columns);
    entry.ontoggle = () => {
      opened[entry.open ? "add" : "delete"](table.quoted);
      fill(columns, entry.open && [...table.columns.map(columnEntry), button("Show its first rows", () => preview(table), { className: "preview" })]);
    };
    return entry;
  }

  function render() {
    const matches = ({ name }) => name.toLowerCase().includes(filter.value.toLowerCase());
    const schemas = Map.groupBy(tables.filter((table) => matches(table) || table.columns.some(matches)), (table) => table.schema);
    const isNew = tables.every((table) => table.schema === "terrace");
    fill(list,
      isNew && el("p", { className: "empty" }, "No tables yet. ", el("a", { href: "#/upload" }, "Upload a file")),
      [...schemas].flatMap(([schema, members]) => [el("h2", {}, schema), ...members.map(tableEntry)]));
  }

  return {
    element: el("aside", { className: "schema", ariaLabel: "Schema" }, filter, failure.element, list),
    show(loaded) {
      tables = loaded;
      failure.show();
      render();
    },
    fail(error) {
      if (error.name !== "AbortError") fill(list);
      failure.show(error);
    },
  };
}
