// A result as a file for a spreadsheet.

import { el } from "../dom.js";

const plainNumber = /^-?\d+(\.\d+)?(e[+-]\d+)?$/;

// Where a spreadsheet would begin a formula. In many countries a semicolon starts a cell too.
const formula = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

function cell(value) {
  if (value === null) return "";
  const text = String(value);
  return plainNumber.test(text) ? text : `"${text.replace(formula, "$1'").replaceAll('"', '""')}"`;
}

/** Saves a result, with an apostrophe before each formula. The byte-order mark says that it is UTF-8. */
export function download({ columns, rows }) {
  const lines = [columns.map(({ name }) => name), ...rows].map((row) => `${row.map(cell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  el("a", { href, download: "result.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
