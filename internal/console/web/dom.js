// Builds the page. A string always becomes text, never markup.

/** Returns an element. A name with a hyphen is an attribute, and any other a property. */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) element.setAttribute(name, value);
    else element[name] = value;
  }
  return fill(element, ...children);
}

/** Replaces an element's children. It takes lists too, and leaves out what is falsy. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

/** Sets an element's text. An unchanged one keeps its selection, and is not read out again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const div = (className, ...children) => el("div", { className }, ...children);

export const span = (className, ...children) => el("span", { className }, ...children);

export const button = (label, onclick, properties = {}) => el("button", { type: "button", onclick, ...properties }, label);

/** Returns the options of a select, from [value, label] pairs. */
export const options = (pairs) => pairs.map(([value, label]) => el("option", { value }, label));

/** Returns a control under its label. */
export const field = (label, control) => el("label", { className: "field" }, span("label", label), control);

/** Returns a control beside its label. */
export const inline = (label, control) => el("label", { className: "inline" }, span("label", label), control);

/** Returns a screen with a heading. */
export const page = (title, lead, ...children) => div("page", el("h1", {}, title), el("p", { className: "lead" }, lead), ...children);

export const brand = () => div("brand", el("img", { src: "console/icon.svg", alt: "" }), "Terrace");
