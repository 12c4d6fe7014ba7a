// Light or dark: as the system has it, until the user chooses.

import { button } from "./dom.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

function apply() {
  root.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}

function toggle() {
  localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
  apply();
}

export const themeButton = () => button("", toggle, { id: "theme", className: "quiet", title: "Light or dark", ariaLabel: "Switch between light and dark" });

system.addEventListener("change", apply);
apply();
