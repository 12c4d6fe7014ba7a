// Each tenant's rate against its quota.

import { button, div, el, page, setText, span } from "../dom.js";
import { failureBox } from "../failure.js";
import { number, sqlLiteral, sqlName } from "../format.js";
import { poll } from "../poll.js";
import { liveTable, meter } from "../table.js";
import { quotaDialog } from "./quota.js";

const shown = 100;

const listing = `SELECT * FROM terrace.tenants WHERE strpos(tenant, $1) > 0
  ORDER BY tenant <> $1, qps + refused_qps DESC, tenant LIMIT ${shown}`;

const summary = `SELECT count(*) AS tenants, coalesce(sum(qps), 0) AS qps, coalesce(sum(refused_qps), 0) AS refused_qps,
    (SELECT max_qps FROM terrace.quotas WHERE level = 'database' AND database = current_database()) AS database_qps,
    (SELECT max_qps FROM terrace.quotas WHERE level = 'each tenant' AND database = current_database()) AS tenant_qps,
    (SELECT rolsuper FROM pg_catalog.pg_roles WHERE rolname = current_user) AS superuser,
    (SELECT pg_has_role(datdba, 'USAGE') FROM pg_catalog.pg_database WHERE datname = current_database()) AS owner
  FROM terrace.tenants`;

const quotaText = (rate) => (rate === null ? "None" : `${number(rate, 6)} /s`);

function usage({ qps, max_qps }) {
  if (max_qps === null) return null;
  const fraction = Math.min(qps / max_qps, 1);
  return div("gauge", meter({ [fraction < 0.9 ? "used" : "spent"]: fraction }), span("", `${number(fraction * 100)}%`));
}

function figure(title, control) {
  const value = div("value", "–");
  return { element: div("card figure", span("label", title), value, control), show: (text) => setText(value, text) };
}

export function createTenants(client) {
  const failure = failureBox();
  const dialog = quotaDialog(client);
  const filter = el("input", { type: "search", placeholder: "Find a tenant", ariaLabel: "Find a tenant" });
  const note = span("muted");
  let totals = {};

  const editTenant = (tenant, rate) =>
    dialog.open({ title: "A tenant's quota", tenant, rate, setting: "max_qps", target: (name) => `TENANT ${sqlLiteral(name)}` });
  const databaseEditor = (title, setting, column) => button("Edit",
    () => dialog.open({ title, rate: totals[column], setting, target: () => `DATABASE ${sqlName(client.database)}` }),
    { hidden: true, ariaLabel: `Edit: ${title}` });
  const editAll = databaseEditor("The database's quota", "max_qps", "database_qps");
  const editEach = databaseEditor("Each tenant's quota, by default", "tenant_max_qps", "tenant_qps");
  const add = button("Set a tenant's quota", () => editTenant(filter.value, null), { hidden: true });
  const [admitted, refused, ofAll, ofEach] =
    [figure("Queries a second"), figure("Refused a second"), figure("The database's quota", editAll), figure("Each tenant's, by default", editEach)];

  const table = liveTable({
    key: (t) => t.tenant,
    empty: "No tenant has run a query in the last minute.",
    columns: [
      { title: "Tenant", className: "name", cell: (t) => t.tenant },
      { title: "Queries /s", className: "number", cell: (t) => number(t.qps, 1) },
      { title: "Refused /s", className: "number", cell: (t) => span(t.refused_qps > 0 ? "refused" : "muted", number(t.refused_qps, 1)) },
      { title: "Use of its quota", className: "wide", cell: usage },
      { title: "Quota", className: "number", cell: (t) => span(t.own_quota ? "" : "muted", quotaText(t.max_qps)) },
      { title: "", cell: (t) => (totals.owner ? editButton(t) : "") },
    ],
  });

  function editButton({ tenant, max_qps, own_quota }) {
    const value = own_quota ? max_qps : "";
    return button("Edit", () => editTenant(tenant, value), { value, ariaLabel: `Edit the quota of tenant ${tenant}` });
  }

  async function refresh(signal) {
    [totals] = await client.records(summary, { signal });
    table.show(await client.records(listing, { signal, parameters: [filter.value] }));
    admitted.show(number(totals.qps, 1));
    refused.show(number(totals.refused_qps, 1));
    ofAll.show(quotaText(totals.database_qps));
    ofEach.show(quotaText(totals.tenant_qps));
    editAll.hidden = !totals.superuser;
    editEach.hidden = add.hidden = !totals.owner;
    setText(note, totals.tenants > shown ? `The busiest ${shown} of ${number(totals.tenants)}` : "");
  }

  return {
    element: page("Tenants", "What this database's tenants have asked in the last five seconds, on all nodes.", failure.element,
      div("figures", [admitted, refused, ofAll, ofEach].map(({ element }) => element)),
      div("bar", filter, note, div("gap"), add), table.element, dialog.element),
    show({ signal }) {
      dialog.element.close();
      poll(signal, 1, () => refresh(signal), failure.show);
    },
  };
}
