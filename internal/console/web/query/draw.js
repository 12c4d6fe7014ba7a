// Draws series with Chart.js.

import { Chart } from "../lib/libraries.js";
import { maxSeries } from "./series.js";

const labelLength = 24;

/** Returns the columns that would lie flat beside the largest, and so get an axis of their own. */
function smallColumns(series) {
  const reach = new Map();
  for (const { column, points } of series) {
    reach.set(column, points.reduce((most, { y }) => Math.max(most, Math.abs(y)), reach.get(column) ?? 0));
  }
  const largest = Math.max(...reach.values());
  return [...reach.keys()].filter((column) => reach.get(column) * 20 < largest);
}

function scales(type, { scale, labels }, style) {
  const axis = (ticks) => ({ border: { display: false }, grid: { color: style.borderColor, drawTicks: false }, ticks: { color: style.color, padding: 8, ...ticks } });
  const y = { ...axis({ maxTicksLimit: 7, format: { notation: "compact", maximumSignificantDigits: 6 } }), beginAtZero: type === "bar" };
  const shorten = (i) => (labels[i].length > labelLength ? `${labels[i].slice(0, labelLength)}…` : labels[i]);
  const ticks = { category: { callback: shorten }, time: { maxRotation: 0, major: { enabled: true } }, linear: { format: { useGrouping: false } } }[scale];
  const displayFormats = { millisecond: "HH:mm:ss.SSS", second: "HH:mm:ss", minute: "HH:mm", hour: "HH:mm" };
  return {
    x: { ...axis({ autoSkipPadding: 24, ...ticks }), type: scale, grid: { display: false }, adapters: { date: { zone: "utc" } }, time: { displayFormats } },
    y,
    right: { ...y, position: "right", display: "auto", grid: { display: false } },
  };
}

/** Draws what buildSeries has returned, in the canvas's colours, and returns its chart. */
export function draw(canvas, type, data) {
  const style = getComputedStyle(canvas);
  const palette = style.getPropertyValue("--palette").split(",", maxSeries);
  const small = smallColumns(data.series);
  const datasets = data.series.map(({ name, column, points }, i) => ({
    label: small.includes(column) ? `${name} (right)` : name,
    yAxisID: small.includes(column) ? "right" : "y",
    data: points,
    borderColor: palette[i].trim(),
    backgroundColor: palette[i].trim(),
    ...(type === "bar" ? { borderRadius: 3, maxBarThickness: 72 } : { borderWidth: 2, pointRadius: points.length > 40 ? 0 : 2.5 }),
  }));
  const options = {
    animation: false,
    parsing: false,
    maintainAspectRatio: false,
    interaction: { mode: "nearest", axis: "x", intersect: false },
    scales: scales(type, data, style),
    plugins: {
      decimation: { enabled: true, algorithm: "min-max" },
      legend: { position: "bottom", labels: { color: style.color, usePointStyle: true, boxHeight: 7, padding: 18 } },
      tooltip: { callbacks: { title: ([item]) => item?.raw.label, label: ({ dataset, raw }) => ` ${dataset.label}: ${raw.text ?? "NULL"}` } },
    },
  };
  Chart.defaults.font.family = style.fontFamily;

  const chart = Chart.getChart(canvas);
  if (chart?.config.type !== type) {
    chart?.destroy();
    return new Chart(canvas, { type, data: { labels: data.labels, datasets }, options });
  }
  // A series that the user has hidden stays so.
  const hidden = chart.data.datasets.filter((_, i) => !chart.isDatasetVisible(i)).map(({ label }) => label);
  chart.data = { labels: data.labels, datasets: datasets.map((dataset) => ({ ...dataset, hidden: hidden.includes(dataset.label) })) };
  chart.options = options;
  chart.update();
  return chart;
}
