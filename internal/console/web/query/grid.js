// A grid that has elements only for the cells in sight.

import { div, el, fill, span } from "../dom.js";
import { number } from "../format.js";
import { isNumeric } from "./kind.js";

const rowHeight = 28;
// Cells this many pixels out of sight are there too, for a scroll that outruns the script.
const margin = 200;
// A cell shows this many characters at most, and its column is as wide as the first rows need.
const cellLength = 200;
const widthSample = 200;

const textOf = (value) => String(value ?? "NULL");
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

function template({ columns, rows }) {
  const sample = [...rows.slice(0, widthSample), ...rows.slice(-widthSample)];
  const lengths = columns.map(({ name }, i) => clamp(Math.max(name.length, ...sample.map((row) => textOf(row[i]).length)), 4, 60));
  return [number(rows.length).length, ...lengths].map((length) => `calc(${length}ch + 26px)`).join(" ");
}

/** Returns { element, show(result), rewind }. The arrows move a cursor, whose whole value shows under the grid. */
export function createGrid() {
  const head = el("div", { className: "row head", role: "row", ariaRowIndex: 1 });
  const body = el("div", { className: "body", role: "rowgroup" });
  // The head is outside what scrolls, since a sticky one is drawn askew millions of pixels down.
  const headClip = div("clip", head);
  const port = el("div", { className: "port", tabIndex: -1, onscroll: render }, body);
  const grid = el("div", { className: "grid", role: "grid", ariaLabel: "Result", tabIndex: 0, "aria-activedescendant": "cursor", onkeydown }, headClip, port);
  const detail = div("detail");
  let result = { columns: [], rows: [] };
  let cursor = { row: 0, column: 0 };

  const classOf = (column) => (isNumeric(result.columns[column]) ? "cell number" : "cell");
  const pageRows = () => Math.floor(port.clientHeight / rowHeight);
  const current = () => result.rows[cursor.row]?.[cursor.column];

  function cellElement(row, column) {
    const value = result.rows[row][column];
    const cell = el("div", { role: "gridcell", ariaColIndex: column + 2, className: classOf(column), onclick: () => move(row, column) },
      textOf(value).slice(0, cellLength).replaceAll("\n", "↵"));
    cell.classList.toggle("null", value === null);
    cell.style.gridColumn = column + 2;
    if (row === cursor.row && column === cursor.column) cell.id = "cursor";
    return cell;
  }

  function rowElement(row, columns) {
    const element = el("div", { className: "row", role: "row", ariaRowIndex: row + 2 },
      el("div", { className: "cell index", role: "rowheader" }, number(row + 1)), columns.map((column) => cellElement(row, column)));
    element.style.top = `${row * rowHeight}px`;
    return element;
  }

  /** Returns where a column starts and ends. */
  function edges(column) {
    const { offsetLeft, offsetWidth } = head.children[column + 1];
    return { start: offsetLeft, end: offsetLeft + offsetWidth };
  }

  function render() {
    const { scrollTop, scrollLeft, clientWidth } = port;
    const columns = [...result.columns.keys()].filter((i) => edges(i).end > scrollLeft - margin && edges(i).start < scrollLeft + clientWidth + margin);
    const first = Math.max(Math.floor((scrollTop - margin) / rowHeight), 0);
    const length = Math.min(pageRows() + Math.ceil((2 * margin) / rowHeight), result.rows.length - first);
    headClip.scrollLeft = scrollLeft;
    fill(body, Array.from({ length }, (_, i) => rowElement(first + i, columns)));
  }

  function describe() {
    fill(detail, current() !== undefined && [span("label", result.columns[cursor.column].name), el("pre", { className: current() === null ? "null" : "" }, textOf(current()))]);
  }

  function move(row, column) {
    cursor = { row: clamp(row, 0, result.rows.length - 1), column: clamp(column, 0, result.columns.length - 1) };
    describe();
    port.scrollTop = clamp(port.scrollTop, (cursor.row + 1) * rowHeight - port.clientHeight, cursor.row * rowHeight);
    const { start, end } = edges(cursor.column);
    port.scrollLeft = clamp(port.scrollLeft, end - port.clientWidth, start - head.firstChild.offsetWidth);
    render();
  }

  function onkeydown(event) {
    const { row, column } = cursor;
    const far = event.ctrlKey || event.metaKey;
    if (far && event.key === "c" && getSelection().isCollapsed) navigator.clipboard?.writeText(current() ?? "");
    const target = {
      ArrowUp: [row - 1, column], ArrowDown: [row + 1, column], ArrowLeft: [row, column - 1], ArrowRight: [row, column + 1],
      PageUp: [row - pageRows(), column], PageDown: [row + pageRows(), column], Home: [far ? 0 : row, 0], End: [far ? Infinity : row, Infinity],
    }[event.key];
    if (!target || current() === undefined) return;
    event.preventDefault();
    move(...target);
  }

  new ResizeObserver(render).observe(grid);
  grid.style.setProperty("--row", `${rowHeight}px`);

  return {
    element: div("sheet", grid, detail),
    show(next) {
      result = next;
      grid.ariaRowCount = result.rows.length + 1;
      grid.ariaColCount = result.columns.length + 1;
      grid.style.setProperty("--columns", template(result));
      body.style.height = `${result.rows.length * rowHeight}px`;
      fill(head, el("div", { className: "cell index", role: "columnheader", ariaLabel: "Row" }),
        result.columns.map(({ name }, i) => el("div", { className: classOf(i), role: "columnheader", title: name }, name)));
      describe();
      render();
    },
    rewind() {
      cursor = { row: 0, column: 0 };
      port.scrollTo(0, 0);
    },
  };
}
