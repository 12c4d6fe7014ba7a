// Turns a result into the series of a chart. A choice is { x, ys, by }, of column indexes,
// where by splits the rows into series and is -1 if nothing does.

import { DateTime } from "../lib/libraries.js";
import { isIdentifier, kindOf } from "./kind.js";

export const maxSeries = 10;
const maxCategories = 500;

/** Returns a choice, which follows the names that are wanted as far as the result has them. */
export function chooseColumns(result, wanted) {
  const all = [...result.columns.keys()];
  const named = (name) => result.columns.findIndex((column) => column.name === name);
  const { time = [], text = [], number = [] } = Object.groupBy(all, (i) => kindOf(result, i));
  const x = [named(wanted.x), ...time, ...text, 0].find((i) => i >= 0);

  // A text splits the rows if they repeat x, and it has few values.
  const distinct = (i) => new Set(result.rows.map((row) => row[i])).size;
  const splits = (i) => i !== x && distinct(x) < result.rows.length && distinct(i) <= maxSeries;
  const by = wanted.by === undefined ? (text.find(splits) ?? -1) : named(wanted.by);

  const numbers = number.filter((i) => i !== x && i !== by);
  const amounts = numbers.filter((i) => !isIdentifier(result.columns[i].name));
  const asked = wanted.ys.map(named).filter((i) => numbers.includes(i));
  const usual = (amounts.length > 0 ? amounts : numbers).slice(0, by < 0 ? 4 : 1);
  return { x, by, numbers, ys: asked.length > 0 ? asked : usual };
}

const finite = (text) => (text !== null && Number.isFinite(Number(text)) ? Number(text) : null);
const instant = (text) => (text === null ? null : finite(DateTime.fromSQL(text, { zone: "utc" }).toMillis()));
const labelOf = (value) => String(value ?? "NULL").replace(/^(\d{4}-\d\d-\d\d) 00:00:00(\+00)?$/, "$1");

/** Returns a point for each row, along a scale. */
function along(rows, x, y, position) {
  const points = rows.map((row) => ({ x: position(row[x]), y: finite(row[y]), label: labelOf(row[x]), text: row[y] }));
  return points.filter((point) => point.x !== null).sort((a, b) => a.x - b.x);
}

/** Returns a point for each label, with the sum of its rows. */
function across(rows, x, y, labels, notes) {
  const groups = Map.groupBy(rows.filter((row) => finite(row[y]) !== null), (row) => labelOf(row[x]));
  return labels.map((label, i) => {
    const texts = groups.get(label)?.map((row) => row[y]) ?? [];
    if (texts.length <= 1) return { x: i, y: finite(texts[0] ?? null), label, text: texts[0] };
    notes.add("Rows with the same x are summed.");
    const sum = texts.reduce((total, text) => total + Number(text), 0);
    return { x: i, y: sum, label, text: `≈ ${Number(sum.toPrecision(12))}` };
  });
}

/**
 * Returns { scale, labels, series, notes }. A point's place is as close as a float gets, and
 * its text is exact. The notes tell what the chart does not show as it is.
 */
export function buildSeries(result, { x, ys, by }, type) {
  const scale = type === "bar" ? "category" : { time: "time", number: "linear", text: "category" }[kindOf(result, x)];
  const notes = new Set();
  const first = (list, limit, noun) => {
    if (list.length > limit) notes.add(`Only the first ${limit} ${noun} are drawn.`);
    return list.slice(0, limit);
  };
  const labels = scale === "category" ? first([...new Set(result.rows.map((row) => labelOf(row[x])))], maxCategories, "values of x") : [];
  const groups = [...Map.groupBy(result.rows, (row) => (by < 0 ? "" : labelOf(row[by])))];
  const series = first(groups.flatMap(([group, rows]) => ys.map((y) => ({ group, rows, y }))), maxSeries, "series")
    .sort((a, b) => a.group.localeCompare(b.group, "en", { numeric: true }))
    .map(({ group, rows, y }) => ({
      name: by < 0 ? result.columns[y].name : ys.length > 1 ? `${group}: ${result.columns[y].name}` : group,
      column: y,
      points: scale === "category" ? across(rows, x, y, labels, notes) : along(rows, x, y, scale === "time" ? instant : finite),
    }));
  return { scale, labels, series, notes: [...notes] };
}
