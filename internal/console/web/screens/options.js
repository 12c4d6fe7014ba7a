// The options of an upload, and the answers that a refusal's hint suggests.

import { div, el, field, options } from "../dom.js";

// Those of POST /ingest. Each has its values with their meanings, or else an example.
const settings = {
  format: { csv: "CSV", tsv: "TSV", json: "A JSON array", ndjson: "NDJSON", parquet: "Parquet" },
  encoding: "UTF-8, or such as windows-1252",
  delimiter: "A character, or tab",
  quote: "A character, or none",
  escape: "The character before a quote",
  skip: "Lines above the table",
  header: "Rows of names; 0 for none",
  null: "Such as N/A",
  decimal: { point: "Decimal point: 1.5", comma: "Decimal comma: 1,5" },
  "date-order": { dmy: "Day first", mdy: "Month first", ymd: "Year first" },
  "first-year": "For years of two digits, such as 1950",
  ragged: { true: "Fill short rows with NULL" },
  "ignore-unknown": { true: "Leave out unknown columns" },
  "keep-totals": { true: "Load a last row of totals" },
};

function control([name, values]) {
  if (typeof values === "string") return el("input", { name, placeholder: values });
  return el("select", { name }, options([["", values.true ? "No" : "Work it out"], ...Object.entries(values)]));
}

/** Returns the fields of a form. */
export const optionFields = () => div("fields", Object.entries(settings).map((setting) => field(setting[0], control(setting))));

/**
 * Reads a hint such as "Set the option header to 1 or 0.", and returns the option's name
 * and a [value, label] pair for each value that the hint names.
 */
export function suggestions(hint = "") {
  const [, name, rest] = hint.match(/option ([a-z-]+)(.*)/) ?? [];
  if (!Object.hasOwn(settings, name)) return { choices: [] };
  const words = rest.split(/\W+/);
  const choices = typeof settings[name] === "string"
    ? [...rest.matchAll(/ (?:to|or) (\d+)\b/g)].map(([, value]) => [value, `Set ${name} to ${value}`])
    : Object.entries(settings[name]).filter(([value]) => value === "true" || words.includes(value));
  return { name, choices };
}
