// Writes a first query to chart for a table.

import { sqlName } from "../format.js";
import { isIdentifier } from "./kind.js";

const sampleRows = 10_000;
const maxCandidates = 20;
const bars = 20;

// A unit of time, and its seconds.
const units = [["year", 31_536_000], ["month", 2_592_000], ["day", 86_400], ["hour", 3600], ["minute", 60]];

function overTime(table, time, measures, seconds) {
  const [unit, length] = units.find(([, length]) => seconds >= 6 * length) ?? ["second", 1];
  const bucket = `date_trunc('${unit}', ${time})${length >= 86_400 ? "::date" : ""}`;
  return { view: "line", sql: `SELECT ${bucket} AS "${unit}", ${measures}\nFROM ${table}\nGROUP BY 1\nORDER BY 1` };
}

/** Returns the parameters of the query screen: over time if the table has one, or else by its least varied text. */
export async function suggestChart(client, table, columns) {
  const ofType = (pattern) => columns.filter(({ type }) => pattern.test(type) && !type.endsWith("]")).map(({ name }) => name);
  const amount = [...ofType(/^(numeric|double|real)/), ...ofType(/^(bigint|integer|smallint)/)].find((name) => !isIdentifier(name));
  const measures = `${amount ? `sum(${sqlName(amount)}) AS ${sqlName(amount)}, ` : ""}count(*) AS row_count`;
  const firstRow = async (sql) => (await client.query(sql)).rows[0].map(Number);

  const [time] = ofType(/^(date|timestamp)/).map(sqlName);
  if (time) {
    const [seconds] = await firstRow(`SELECT extract(epoch FROM max(${time})) - extract(epoch FROM min(${time})) FROM ${table}`);
    if (seconds > 0) return overTime(table, time, measures, seconds);
  }
  const texts = ofType(/^(text|character|boolean)/).slice(0, maxCandidates).map(sqlName);
  if (texts.length === 0) return { view: "line", sql: `SELECT *\nFROM ${table}\nLIMIT 1000` };
  const counts = await firstRow(`SELECT ${texts.map((text) => `count(DISTINCT ${text})`)} FROM (SELECT * FROM ${table} LIMIT ${sampleRows}) sample`);
  const text = texts[counts.indexOf(Math.min(...counts.filter((n) => n > 1)))] ?? texts[0];
  return { view: "bar", sql: `SELECT ${text}, ${measures}\nFROM ${table}\nGROUP BY 1\nORDER BY 2 DESC\nLIMIT ${bars}` };
}
