// What the columns of a result hold.

const numeric = new Set(["INT", "LONG", "FLOAT", "DOUBLE", "BIG_DECIMAL"]);

export const isNumeric = (column) => numeric.has(column.type);

/** Reports whether a column's name says that it identifies, and so is no amount. */
export const isIdentifier = (name) => /(^|[_ ])(id|key|no|number|code|zip|tenant|year)$/i.test(name);

/** Returns "number", "time" or "text". The API reports a date as a string, so those are known by their looks. */
export function kindOf({ columns, rows }, index) {
  if (isNumeric(columns[index])) return "number";
  if (columns[index].type === "TIMESTAMP") return "time";
  const isDate = (row) => /^\d{4}-\d\d-\d\d$/.test(row[index]);
  return rows.some(isDate) && rows.every((row) => row[index] === null || isDate(row)) ? "time" : "text";
}
