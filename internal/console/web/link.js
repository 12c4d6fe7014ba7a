// The page's address, "#/path?name=value". What follows "#" is never sent to a server.

/** Returns the path and the parameters of the current address. */
export function currentLink() {
  const [, path, parameters] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/);
  return { path, parameters: new URLSearchParams(parameters) };
}

export const linkTo = (path, parameters) => new URL(`#/${path}?${new URLSearchParams(parameters)}`, location.href).href;

/** Opens a screen as a trusted visit. Its parameters stay out of the address and the history. */
export function open(path, parameters) {
  history.pushState(null, "", `#/${path}`);
  dispatchEvent(new CustomEvent("open", { detail: new URLSearchParams(parameters) }));
}
