// The console's one way to the server.

import { readAnswer } from "./answer.js";

/** Returns a text's UTF-8 bytes as a string, which is what headers and btoa take. */
const bytesOf = (text) => Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");

/** A role's login. Its password is kept here, and in no storage of the browser. */
export class Client extends EventTarget {
  #authorization;
  #life = new AbortController();
  /** Ends with the login. */
  signal = this.#life.signal;
  databases = [];

  constructor(role, password, database) {
    super();
    this.#authorization = `Basic ${btoa(bytesOf(`${role}:${password}`))}`;
    this.role = role;
    this.database = database;
  }

  signOut(failure) {
    this.failure = failure;
    this.#life.abort();
  }

  /** Returns the JSON of an answer, or throws an Error with the fields of its exception. */
  async post(path, body, { type, tenant, signal = this.signal }) {
    const headers = { authorization: this.#authorization, "content-type": type, database: bytesOf(this.database) };
    if (tenant) headers.tenant = bytesOf(tenant);
    // Without credentials the browser neither shows its own login box nor remembers
    // this login, which it would then send for other pages too.
    const response = await fetch(path, { method: "POST", body, headers, credentials: "omit", signal: AbortSignal.any([signal, this.signal]) });
    if (!response.headers.get("content-type")?.startsWith("application/json")) {
      throw new Error(`The server answered ${response.status} ${response.statusText}`);
    }
    const answer = await readAnswer(response.body);
    if (answer.exceptions.length === 0) return answer;
    const failure = Object.assign(new Error(), answer.exceptions[0]);
    if (response.status === 401) this.signOut(failure);
    throw failure;
  }

  /** Runs SQL. Each value of the result is a string, a boolean or null. */
  async query(sql, { parameters, readOnly, tenant, signal } = {}) {
    const began = performance.now();
    const answer = await this.post("query/sql", JSON.stringify({ sql, parameters, readOnly }), { type: "application/json", tenant, signal });
    const { dataSchema, rows = [] } = answer.resultTable ?? {};
    return {
      columns: dataSchema?.columnNames.map((name, i) => ({ name, type: dataSchema.columnDataTypes[i] })),
      rows,
      rest: answer.rest,
      total: Number(answer.numRowsResultSet),
      command: answer.command,
      notices: answer.notices ?? [],
      milliseconds: performance.now() - began,
    };
  }

  /** Runs a query, and returns an object for each row. */
  async records(sql, settings) {
    const { columns, rows } = await this.query(sql, settings);
    return rows.map((row) => Object.fromEntries(columns.map(({ name }, i) => [name, row[i]])));
  }

  /** Learns which databases the role may use. */
  async listDatabases() {
    const { rows } = await this.query("SELECT datname FROM pg_catalog.pg_database ORDER BY 1");
    this.databases = rows.flat();
    this.dispatchEvent(new Event("databases"));
  }
}
