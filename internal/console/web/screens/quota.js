// The dialog that sets or removes a quota.

import { button, div, el, field, fill } from "../dom.js";
import { failureBox } from "../failure.js";
import { sqlLiteral } from "../format.js";

/**
 * Returns { element, open }. A quota is a setting of what target(tenant) names in an
 * ALTER. Without a tenant, the dialog does not ask for one.
 */
export function quotaDialog(client) {
  const element = el("dialog", { className: "card", "aria-labelledby": "quota-title" });

  function open({ title, tenant, rate, setting, target }) {
    const failure = failureBox();
    const name = el("input", { id: "quota-tenant", required: true, value: tenant ?? "" });
    const limit = el("input", { id: "quota-rate", inputMode: "decimal", placeholder: "Empty removes this quota", value: rate ?? "" });

    function onsubmit(event) {
      event.preventDefault();
      const value = limit.value.trim();
      const change = value ? `SET ${setting} = ${sqlLiteral(value)}` : `RESET ${setting}`;
      client.query(`ALTER ${target(name.value)} ${change}`).then(() => element.close(), failure.show);
    }

    fill(element, el("form", { onsubmit },
      el("h2", { id: "quota-title" }, title), tenant !== undefined && field("Tenant", name), field("Queries a second", limit), failure.element,
      div("bar", div("gap"), button("Cancel", () => element.close()), el("button", { className: "primary" }, "Save"))));
    element.showModal();
    if (tenant) limit.select();
  }

  return { element, open };
}
