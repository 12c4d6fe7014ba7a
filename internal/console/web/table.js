// A table of records that change while the user reads it.

import { div, el, fill, setText } from "./dom.js";

/**
 * Returns { element, show(records) }. A column is { title, className, cell }, where
 * cell(record) returns text or an element. A row and its controls last for as long as
 * key(record) does, so that a refresh takes neither the focus nor a click from them.
 */
export function liveTable({ columns, key, empty }) {
  const body = el("tbody");
  const note = el("p", { className: "empty", hidden: true }, empty);
  const head = el("tr", {}, columns.map(({ title, className = "" }) => el("th", { className, scope: "col" }, title)));
  let rows = new Map();

  function update(row, record) {
    columns.forEach(({ cell }, i) => {
      const [target, content] = [row.cells[i], cell(record) ?? "–"];
      if (typeof content === "string") setText(target, content);
      else if (!content.isEqualNode(target.firstChild)) fill(target, content);
    });
    return row;
  }

  function show(records) {
    const focused = body.contains(document.activeElement) && document.activeElement;
    const newRow = () => el("tr", {}, columns.map(({ className = "" }) => el("td", { className })));
    rows = new Map(records.map((record) => [key(record), update(rows.get(key(record)) ?? newRow(), record)]));
    const wanted = [...rows.values()];
    for (const row of [...body.rows]) if (!wanted.includes(row)) row.remove();
    wanted.forEach((row, i) => body.rows[i] === row || body.insertBefore(row, body.rows[i] ?? null));
    if (focused) focused.focus({ preventScroll: true });
    note.hidden = records.length > 0;
  }

  return { element: div("card live", el("table", {}, el("thead", {}, head), body), note), show };
}

/** Returns a bar whose parts have fractions of its length, by their class names. */
export function meter(fractions) {
  return div("meter", Object.entries(fractions).map(([className, fraction]) => {
    const part = div(className);
    part.style.width = `${Math.min(fraction, 1) * 100}%`;
    return part;
  }));
}
