// What a statement has given, as a table, a chart or a plan.

import { button, div, el, fill, setText } from "../dom.js";
import { failureBox } from "../failure.js";
import { count, duration, number } from "../format.js";
import { createChart } from "./chart.js";
import { download } from "./csv.js";
import { createGrid } from "./grid.js";
import { planTree } from "./plan.js";

const views = { table: "Table", line: "Line", bar: "Bar", plan: "Plan" };

const note = (text) => el("p", { className: "empty" }, text);

function summary({ columns, rows, total, command, milliseconds }) {
  if (!columns) return `${command || "Nothing to run"} · ${duration(milliseconds)}`;
  return `${rows.length < total ? `The first ${number(rows.length)} of ` : ""}${count(total, "row")} · ${duration(milliseconds)}`;
}

/** Returns the pane. The signal ends with its use. */
export function createResults(signal) {
  const [grid, chart, failure] = [createGrid(), createChart(signal), failureBox()];
  const status = el("span", { id: "status", className: "muted", role: "status" });
  const notices = div("notices");
  const panel = el("div", { className: "panel", role: "tabpanel" });
  const save = button("", () => download(result).catch(failure.show), { id: "download", className: "quiet" });
  const tabs = Object.entries(views).map(([value, title]) => button(title, () => select(value), { id: `view-${value}`, role: "tab", value }));
  let view = "table";
  let result, plan;

  function onkeydown({ key, target }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs.at((tabs.indexOf(target) + step) % tabs.length);
    next.focus();
    next.click();
  }

  function content() {
    if (view === "plan") return plan ?? note("Press Explain to see the plan, with the time and the rows of each step.");
    if (!result) return note(failure.element.hasChildNodes() ? "" : "Results appear here.");
    if (!result.columns) return note(result.command);
    return view === "table" ? grid.element : chart.element;
  }

  function select(name) {
    view = name;
    for (const tab of tabs) Object.assign(tab, { ariaSelected: tab.value === view, tabIndex: tab.value === view ? 0 : -1 });
    const element = content();
    if (panel.firstChild !== element) fill(panel, element);
    panel.ariaLabel = views[view];
    save.hidden = !result?.columns;
    const kept = result?.rows.length + result?.rest.rows;
    setText(save, kept < result?.total ? `Download the first ${count(kept, "row")}` : "Download CSV");
    if (element === grid.element) grid.show(result);
    if (element === chart.element) chart.show(result, view);
  }

  function set(next, text, name = view) {
    result = next;
    setText(status, text);
    fill(notices, result?.notices.map(({ message }) => div("", message)));
    select(name);
  }

  return {
    element: div("results", div("bar", el("div", { role: "tablist", onkeydown }, tabs), status, div("gap"), save), failure.element, notices, panel),
    begin() {
      failure.show();
      status.ariaLive = "polite";
      setText(status, "Running…");
    },
    show(next) {
      plan = undefined;
      grid.rewind();
      set(next, summary(next), view === "plan" ? "table" : view);
    },
    /** Shows newer rows of the same query, and keeps the user's place. */
    refresh(next) {
      status.ariaLive = "off";
      set(next, `${summary(next)} · ${new Date().toLocaleTimeString()}`);
    },
    showPlan(explained) {
      plan = planTree(explained);
      set(result, result ? summary(result) : "", "plan");
    },
    /** Shows a failure in place of the result. */
    fail(error) {
      failure.show(error);
      plan = undefined;
      set(undefined, error.name === "AbortError" ? "Stopped" : "Failed");
    },
    redraw: () => select(view),
    /** Shows a failure above the result. */
    warn: failure.show,
    clear() {
      failure.show();
      plan = undefined;
      set(undefined, "");
    },
    /** Takes the view and the chart's columns from a link's parameters, which choices returns. */
    choose(parameters) {
      chart.choose(parameters);
      select(Object.hasOwn(views, parameters.get("view")) ? parameters.get("view") : "table");
    },
    choices: () => [["view", view], ...(panel.firstChild === chart.element ? chart.choices() : [])],
  };
}
