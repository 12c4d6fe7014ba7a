// Writes the console's own figures, and pieces of SQL. No value of a result passes through here.

export const number = (value, digits = 0) => Number(value).toLocaleString("en", { maximumFractionDigits: digits });

export const count = (value, noun) => `${number(value)} ${noun}${Number(value) === 1 ? "" : "s"}`;

export function bytes(value) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(value, 1)) / 10), units.length - 1);
  return `${number(value / 1024 ** power, 1)} ${units[power]}`;
}

export function duration(milliseconds) {
  const seconds = milliseconds / 1000;
  if (seconds < 1) return `${number(milliseconds, milliseconds < 1 ? 3 : 1)} ms`;
  if (seconds < 120) return `${number(seconds, 1)} s`;
  if (seconds < 7200) return `${number(seconds / 60)} min`;
  return seconds < 172_800 ? `${number(seconds / 3600, 1)} h` : `${number(seconds / 86_400, 1)} days`;
}

export const sqlLiteral = (text) => `'${text.replaceAll("'", "''")}'`;

export const sqlName = (name) => `"${name.replaceAll('"', '""')}"`;
