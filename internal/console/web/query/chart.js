// A chart of a result, with the controls that choose its columns.

import { div, el, fill, inline, options, setText, span } from "../dom.js";
import { draw } from "./draw.js";
import { buildSeries, chooseColumns } from "./series.js";

/** Returns { element, show(result, type), choose, choices }. The signal ends with its use. */
export function createChart(signal) {
  const controls = div("bar");
  const note = span("muted");
  const canvas = el("canvas", { role: "img" });
  const plot = div("plot", canvas);
  const nothing = el("p", { className: "empty" }, "A chart needs a column of numbers besides x.");
  /** The names that the user or a link has chosen, which outlast a result. */
  let wanted = { ys: [] };
  let result, type, choice, chart, controlled;

  const nameOf = (index) => result.columns[index]?.name ?? "";

  function want(change) {
    wanted = { ...wanted, ...change };
    controlled = undefined;
    const focused = document.activeElement.id;
    render();
    document.getElementById(focused)?.focus();
  }

  function select(id, chosen, blanks) {
    const element = el("select", { id: `chart-${id}`, onchange: () => want({ [id]: element.value }) }, options([...blanks, ...result.columns.map(({ name }) => [name, name])]));
    element.value = nameOf(chosen);
    return element;
  }

  function checkbox(y) {
    const checked = choice.ys.includes(y);
    const onchange = () => want({ ys: choice.numbers.filter((i) => choice.ys.includes(i) !== (i === y)).map(nameOf) });
    return el("label", { className: "inline" }, el("input", { id: `chart-y-${y}`, type: "checkbox", checked, onchange }), nameOf(y));
  }

  function renderControls() {
    // A refresh must not close a list that is open.
    const state = JSON.stringify([result.columns, choice]);
    if (state === controlled) return;
    controlled = state;
    fill(controls, inline("X", select("x", choice.x, [])), inline("Split by", select("by", choice.by, [["", "Nothing"]])),
      el("div", { className: "inline", role: "group", ariaLabel: "Y" }, span("label", "Y"), choice.numbers.map(checkbox)), div("gap"), note);
  }

  function render() {
    // Outside the page a canvas has neither a size nor colours.
    if (!canvas.isConnected) return;
    choice = chooseColumns(result, wanted);
    renderControls();
    plot.hidden = choice.ys.length === 0;
    nothing.hidden = !plot.hidden;
    if (plot.hidden) return setText(note, "");
    const data = buildSeries(result, choice, type);
    setText(note, [...data.notes, data.scale === "time" ? "Times are in UTC." : ""].join(" "));
    canvas.ariaLabel = `A ${type} chart of ${choice.ys.map(nameOf).join(", ")} by ${nameOf(choice.x)}`;
    chart = draw(canvas, type, data);
  }

  addEventListener("themechange", render, { signal });
  signal.addEventListener("abort", () => chart?.destroy());

  return {
    element: div("chart", controls, plot, nothing),
    show(nextResult, nextType) {
      [result, type] = [nextResult, nextType];
      render();
    },
    choose(parameters) {
      wanted = { x: parameters.get("x"), by: parameters.get("by") ?? undefined, ys: parameters.getAll("y") };
    },
    choices: () => [["x", nameOf(choice.x)], ["by", nameOf(choice.by)], ...choice.ys.map((y) => ["y", nameOf(y)])],
  };
}
