// Shows what went wrong.

import { div, el, fill, span } from "./dom.js";

/** Returns a box for one failure at a time. show() without one empties it. */
export function failureBox() {
  const element = el("div", { className: "failure", role: "alert" });
  let shown;

  function show(failure, ...actions) {
    // Whoever aborts a request knows of it.
    if (!failure || failure.name === "AbortError") {
      shown = undefined;
      fill(element);
    } else if (failure.message !== shown || actions.length > 0) {
      shown = failure.message;
      fill(element,
        div("message", failure.sqlState && span("code", failure.sqlState), failure.message),
        [failure.detail, failure.where, failure.hint].map((line) => line && div("more", line)),
        actions.length > 0 && div("actions", actions));
    }
  }

  return { element, show };
}
