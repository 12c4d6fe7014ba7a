// The database's subscriptions, with their stale tables and rejected records.

import { button, div, el, page, span } from "../dom.js";
import { failureBox } from "../failure.js";
import { bytes, duration, number, sqlName } from "../format.js";
import { poll } from "../poll.js";
import { liveTable } from "../table.js";

const shown = 20;

const feedListing = "SELECT *, pg_has_role(owner, 'USAGE') AS own FROM terrace.subscriptions ORDER BY name";

const tableListing = `SELECT t.*, s.enabled AND pg_has_role(s.owner, 'USAGE') AS own
  FROM terrace.subscription_tables t JOIN terrace.subscriptions s ON s.name = t.subscription
  WHERE t.state <> 'following' ORDER BY subscription, schema_name, table_name`;

const recordListing = `SELECT subscription, number, topic, partition, record_offset, reason, left(value, 500) AS value
  FROM terrace.rejected_records ORDER BY rejected_at DESC, number DESC LIMIT ${shown}`;

const state = (name, healthy) => span(healthy ? "state" : "state warning", name);

const known = (value, format) => (value === null ? null : format(Number(value)));

/** Returns a live table with a heading, which is hidden while it has no rows. */
function section(title, settings) {
  const table = liveTable(settings);
  const element = el("section", { hidden: true }, el("h2", {}, title), table.element);
  function show(records) {
    table.show(records);
    element.hidden = records.length === 0;
  }
  return { element, show };
}

export function createFeeds(client) {
  const [failure, actionFailure] = [failureBox(), failureBox()];
  const action = (title, subject, subscription, words) => button(title,
    () => client.query(`ALTER SUBSCRIPTION ${sqlName(subscription)} ${words}`).then(() => actionFailure.show(), actionFailure.show),
    { ariaLabel: `${title}: ${subject}` });
  const toggle = ({ name, enabled }) => (enabled ? action("Pause", name, name, "DISABLE") : action("Resume", name, name, "ENABLE"));
  const recopy = (t) => action("Copy again", t.table_name, t.subscription, `REFRESH TABLE ${sqlName(t.schema_name)}.${sqlName(t.table_name)}`);

  const feeds = liveTable({
    key: (f) => f.name,
    empty: "Your role sees no subscription in this database.",
    columns: [
      { title: "Subscription", className: "name", cell: (f) => f.name },
      { title: "State", cell: (f) => state(f.state, f.state === "running" || f.state === "copying") },
      { title: "Source", className: "wide", cell: (f) => div("", f.source, f.error && div("fault", f.error)) },
      { title: "Lag", className: "number", cell: (f) => known(f.lag_seconds, (seconds) => duration(seconds * 1000)) },
      { title: "Backlog", className: "number", cell: (f) => known(f.backlog, f.slot_name ? bytes : number) },
      { title: "Retained WAL", className: "number", cell: (f) => known(f.retained_wal_bytes, bytes) },
      { title: "Changes", className: "number", cell: (f) => number(f.changes) },
      { title: "Rejected", className: "number", cell: (f) => span(f.rejected_records > 0 ? "refused" : "muted", number(f.rejected_records)) },
      { title: "", cell: (f) => (f.own ? toggle(f) : "") },
    ],
  });
  const tables = section("Tables that are not being followed", {
    key: (t) => JSON.stringify([t.subscription, t.schema_name, t.table_name]),
    columns: [
      { title: "Subscription", className: "name", cell: (t) => t.subscription },
      { title: "Table", cell: (t) => `${t.schema_name}.${t.table_name}` },
      { title: "State", cell: (t) => state(t.state, t.state !== "stale") },
      { title: "Why", className: "wide", cell: (t) => t.detail },
      { title: "", cell: (t) => (t.own && t.state === "stale" ? recopy(t) : "") },
    ],
  });
  const records = section("The newest rejected records", {
    key: (r) => `${r.number} ${r.subscription}`,
    columns: [
      { title: "Subscription", className: "name", cell: (r) => r.subscription },
      { title: "Topic", cell: (r) => r.topic },
      { title: "Partition", className: "number", cell: (r) => r.partition },
      { title: "Offset", className: "number", cell: (r) => r.record_offset },
      { title: "Record", className: "wide", cell: (r) => div("", el("pre", {}, r.value), div("fault", r.reason)) },
    ],
  });

  async function refresh(signal) {
    feeds.show(await client.records(feedListing, { signal }));
    tables.show(await client.records(tableListing, { signal }));
    records.show(await client.records(recordListing, { signal }));
  }

  return {
    element: page("Feeds", "What this database follows in PostgreSQL and Kafka.", failure.element, actionFailure.element,
      feeds.element, tables.element, records.element),
    show({ signal }) {
      actionFailure.show();
      poll(signal, 2, () => refresh(signal), failure.show);
    },
  };
}
