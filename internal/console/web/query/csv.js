// A result as a file for a spreadsheet.

import { rowsOf } from "../answer.js";
import { el } from "../dom.js";

const plainNumber = /^-?\d+(\.\d+)?(e[+-]\d+)?$/;

// Where a spreadsheet would begin a formula. In many countries a semicolon starts a cell too,
// and there a quote in the middle of a line does not keep a line end from starting a row.
const formula = /(^|[;\r\n])(?=(?:[^\S\r\n]|")*[=+\-@＝＋－＠])/g;

function cell(value) {
  if (value === null) return "";
  const text = String(value);
  return plainNumber.test(text) ? text : `"${text.replace(formula, "$1'").replaceAll('"', '""')}"`;
}

const blobOf = (rows) => new Blob([rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")]);

/** Saves a result, with an apostrophe before each formula. The byte-order mark says that it is UTF-8. */
export async function download({ columns, rows, rest }) {
  const parts = ["\ufeff", blobOf([columns.map(({ name }) => name), ...rows])];
  for (const blob of rest.blobs) parts.push(blobOf(await rowsOf(blob)));
  const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  el("a", { href, download: "result.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
