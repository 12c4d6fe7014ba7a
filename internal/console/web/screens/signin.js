// The sign-in form.

import { Client } from "../client.js";
import { brand, div, el, field, fill } from "../dom.js";
import { failureBox } from "../failure.js";
import { currentLink } from "../link.js";

/** Shows the form, with why the last login has ended, and returns the client of a new one. */
export function signIn(reason) {
  const { parameters } = currentLink();
  const input = (id, properties) => el("input", { id, name: id, required: true, spellcheck: false, autocapitalize: "off", ...properties });
  const role = input("role", { autocomplete: "username", value: parameters.get("user") ?? "admin" });
  const password = input("password", { type: "password", autocomplete: "current-password" });
  const database = input("database", { value: parameters.get("database") ?? "main" });
  const submit = el("button", { className: "primary" }, "Sign in");
  const failure = failureBox();
  const form = el("form", { className: "card" },
    el("h1", {}, brand()), field("Role", role), field("Password", password), field("Database", database), failure.element, submit);

  document.title = "Sign in · Terrace";
  fill(document.body, div("sign-in", form));
  failure.show(reason);
  password.focus();

  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      submit.disabled = true;
      try {
        const client = new Client(role.value, password.value, database.value);
        await client.listDatabases();
        resolve(client);
      } catch (error) {
        failure.show(error);
        submit.disabled = false;
        password.select();
      }
    };
  });
}
