// SQL's syntax, with completion from a schema.

import { ifNotIn, PostgreSQL, sql } from "../lib/libraries.js";

// The library reads a dot in a name as a path.
const key = (name) => name.replaceAll(".", "\\.");

const columnOptions = (table) => table.columns.map(({ name, quoted, type }) => ({ label: name, apply: quoted, detail: type, boost: 2 }));

const tableEntry = (table) => [
  key(table.name),
  { self: { label: table.name, apply: table.quotedName, detail: table.view ? "view" : "table", boost: 1 }, children: columnOptions(table) },
];

/** Offers the columns of the tables that the text names. The library does so only after "table.". */
function bareColumns(tables) {
  return ifNotIn(["String", "QuotedIdentifier", "LineComment", "BlockComment"], (context) => {
    const word = context.matchBefore(/[\w.]*/);
    if (word.text.includes(".") || (!word.text && !context.explicit)) return null;
    const names = new Set(context.state.doc.toString().match(/"(?:[^"]|"")+"|\w+/g)?.map((name) => (name.startsWith('"') ? name : name.toLowerCase())));
    return { from: word.from, options: tables.filter((table) => names.has(table.quotedName)).flatMap(columnOptions), validFor: /^\w*$/ };
  });
}

/** Returns the editor's extension for tables as readSchema gives them. */
export function sqlSupport(tables) {
  const schemas = [...Map.groupBy(tables, (table) => table.schema)].map(([name, members]) => [key(name), Object.fromEntries(members.map(tableEntry))]);
  const schema = Object.fromEntries([...schemas, ...tables.filter((table) => table.visible).map(tableEntry)]);
  return [sql({ dialect: PostgreSQL, schema, upperCaseKeywords: true }), PostgreSQL.language.data.of({ autocomplete: bareColumns(tables) })];
}
