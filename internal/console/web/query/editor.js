// The SQL editor.

import { div } from "../dom.js";
import {
  acceptCompletion, autocompletion, bracketMatching, closeBrackets, closeBracketsKeymap, Compartment, defaultKeymap, EditorView,
  highlightSpecialChars, HighlightStyle, history, historyKeymap, keymap, lineNumbers, moveCompletionSelection, placeholder, syntaxHighlighting, tags,
} from "../lib/libraries.js";
import { sqlSupport } from "./completion.js";

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: [tags.typeName, tags.standard(tags.name)], color: "var(--type)" },
  { tag: tags.string, color: "var(--accent)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--literal)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "13.5px/1.6 var(--mono)" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--text)" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--faint)", padding: "0 6px 0 10px" },
  ".cm-placeholder": { color: "var(--faint)" },
  ".cm-tooltip": { background: "var(--surface)", border: "1px solid var(--line)", borderRadius: "8px", boxShadow: "var(--shadow)", overflow: "hidden" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)", maxHeight: "16em" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { display: "flex", gap: "0.5em", padding: "4px 10px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": { background: "var(--selected)", color: "var(--text)" },
  ".cm-completionMatchedText": { textDecoration: "none", fontWeight: "bold" },
  ".cm-completionDetail": { marginLeft: "auto", fontStyle: "normal", color: "var(--muted)" },
});

// No option is selected at first, so that Enter after a short alias still starts a line.
const complete = (view) => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

/** Returns an editor that calls a function for each key in shortcuts. Tab leaves it, unless it completes. */
export function createEditor(shortcuts) {
  const element = div("editor");
  const language = new Compartment();
  const keys = Object.entries(shortcuts).map(([key, action]) => ({ key, run: () => (action(), true) }));
  const view = new EditorView({
    // Only in a shadow root does CodeMirror style itself in a way that the page's policy allows.
    parent: element.attachShadow({ mode: "open" }),
    root: element.shadowRoot,
    extensions: [
      keymap.of([...keys, { key: "Tab", run: complete }, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      language.of(sqlSupport([])), autocompletion({ icons: false, selectOnOpen: false }), syntaxHighlighting(colours), theme,
      lineNumbers(), history(), bracketMatching(), closeBrackets(), highlightSpecialChars(), EditorView.lineWrapping,
      placeholder("SELECT … FROM …"), EditorView.contentAttributes.of({ "aria-label": "SQL" }),
    ],
  });

  return {
    element,
    focus: () => view.focus(),
    /** Returns the selection, or else all. */
    statement() {
      const { from, to, empty } = view.state.selection.main;
      return empty ? view.state.doc.toString() : view.state.sliceDoc(from, to);
    },
    setText: (text) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, selection: { anchor: 0 }, scrollIntoView: true }),
    insert(text) {
      view.dispatch(view.state.replaceSelection(text));
      view.focus();
    },
    complete: (tables) => view.dispatch({ effects: language.reconfigure(sqlSupport(tables)) }),
  };
}
