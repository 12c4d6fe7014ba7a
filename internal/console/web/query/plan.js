// A statement's plan, as a tree.

import { div, el, span } from "../dom.js";
import { bytes, count, duration, number } from "../format.js";
import { meter } from "../table.js";

const readOnlyTransaction = "25006";

// The members of a node that its heading and its figures show. The rest are its details.
const headline = ["Node Type", "Join Type", "N:1", "Relation Name", "Alias", "Name", "Plan Rows", "Total Cost", "Actual", "Plans"];

/** Returns the JSON of EXPLAIN. A query is run for it, but a write is only planned. */
export async function explain(client, sql, settings) {
  const ask = (options) => client.query(`EXPLAIN (${options}) ${sql}`, { ...settings, readOnly: true });
  const { rows } = await ask("ANALYZE, FORMAT JSON").catch((failure) => {
    if (failure.sqlState !== readOnlyTransaction) throw failure;
    return ask("FORMAT JSON");
  });
  return JSON.parse(rows[0][0])[0];
}

const timeUnder = (node) => (node.Plans ?? []).reduce((sum, input) => sum + timeUnder(input), node.Actual?.Time ?? 0);

function details(node) {
  const actual = node.Actual ?? {};
  const skipped = (unit) => actual[unit] && `${number(actual[`${unit} Skipped`] ?? 0)} of ${number(actual[unit])}`;
  const measured = {
    "Segments skipped": skipped("Segments"), "Blocks skipped": skipped("Blocks"), Workers: actual.Workers, Trimming: actual.Trimming,
    Memory: actual["Peak Memory"] && bytes(actual["Peak Memory"]),
  };
  const entries = Object.entries({ ...node, ...measured }).filter(([name, value]) => value && !headline.includes(name));
  return div("facts", entries.map(([name, value]) => span("", span("label", name), " ", el("code", {}, String(value)))));
}

// A node that may meet rows which a policy hides has no figures.
function figures({ Actual: actual, "Plan Rows": estimate }, total) {
  return [
    div("rows", actual && count(actual.Rows, "row"), estimate !== undefined && div("muted", `${number(estimate)} expected`)),
    div("time", actual?.Time !== undefined && [duration(actual.Time), meter({ used: total && actual.Time / total })]),
  ];
}

function branch(node, total) {
  const subject = [node["Join Type"], node["Relation Name"], node.Alias, node.Name].filter(Boolean).join(" ");
  const heading = div("", el("strong", {}, node["Node Type"]), " ", subject, node["N:1"] && span("tag", "N:1"));
  return el("li", {}, div("step", div("what", heading, details(node)), figures(node, total)),
    node.Plans && el("ul", {}, node.Plans.map((input) => branch(input, total))));
}

/** Returns the tree of what explain has returned. */
export function planTree({ Plan: root, "Planning Time": planning, "Execution Time": execution }) {
  const caption = execution === undefined
    ? "This statement writes, so it was planned but not run."
    : `Planned in ${duration(planning)} and run in ${duration(execution)}. A step's time is its own, summed over all cores.`;
  return el("div", { className: "plan", tabIndex: 0 }, el("p", { className: "muted" }, caption), el("ul", {}, branch(root, timeUnder(root))));
}
