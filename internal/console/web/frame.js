// What surrounds the screens: the navigation, and the choice of a database.

import { brand, button, div, el, fill, inline, options, span } from "./dom.js";
import { currentLink } from "./link.js";
import { screens } from "./screens.js";
import { themeButton } from "./theme.js";

/** Shows the screens until the client's login ends, and returns the failure that ended it, if any. */
export async function showFrame(client) {
  const created = new Map(screens.map((screen) => [screen, screen.create(client)]));
  const links = screens.map(({ path, title }) => el("a", { href: `#/${path}` }, title));
  const database = el("select", { id: "database", onchange: () => enter(new URLSearchParams({ database: database.value })) });
  const main = el("main");
  let visit = new AbortController();

  function enter(parameters, trusted = false) {
    const screen = screens.find(({ path }) => path === currentLink().path) ?? screens[0];
    const { element, show } = created.get(screen);
    visit.abort();
    visit = new AbortController();
    client.database = parameters.get("database") ?? client.database;
    // A link is followed once, so that going back to it does not undo later work.
    history.replaceState(null, "", `#/${screen.path}`);
    document.title = `${screen.title} · Terrace`;
    links.forEach((link, i) => (link.ariaCurrent = screens[i] === screen ? "page" : null));
    listDatabases();
    fill(main, element);
    show({ parameters, trusted, signal: AbortSignal.any([visit.signal, client.signal]) });
  }

  function listDatabases() {
    fill(database, options([...new Set([...client.databases, client.database])].map((name) => [name, name])));
    database.value = client.database;
  }

  const account = div("account", inline("Database", database), span("role", client.role), themeButton(),
    button("Sign out", () => client.signOut(), { id: "sign-out", className: "quiet" }));
  fill(document.body, el("header", {}, brand(), el("nav", { ariaLabel: "Screens" }, links), account), main);

  const { signal } = client;
  addEventListener("hashchange", () => enter(currentLink().parameters), { signal });
  addEventListener("open", (event) => enter(event.detail, true), { signal });
  client.addEventListener("databases", listDatabases);
  // The database of a first link has been through the sign-in form.
  const { parameters } = currentLink();
  parameters.delete("database");
  enter(parameters);

  await new Promise((resolve) => signal.addEventListener("abort", resolve));
  return client.failure;
}
