import { make } from "./dom.js";
import { clamp } from "./format.js";

const PAGE_OF_ROWS = 10;

/** A row that is chosen by a click or by Enter. */
export function choosableRow(choose, ...cells) {
  return make("tr", { tabIndex: -1, onclick: choose }, ...cells);
}

/** Makes all such rows of a pane one stop of the Tab key. The arrow keys move among them. */
export function moveAmongRows(pane) {
  pane.addEventListener("focusin", ({ target }) => {
    if (target.matches("tr")) {
      pane.querySelector("tr[tabindex='0']")?.setAttribute("tabindex", -1);
      target.tabIndex = 0;
    }
  });
  pane.addEventListener("keydown", (event) => {
    const rows = [...pane.querySelectorAll("tr[tabindex]")];
    const at = rows.indexOf(event.target);
    const next = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      PageUp: at - PAGE_OF_ROWS,
      PageDown: at + PAGE_OF_ROWS,
      Home: 0,
      End: rows.length,
    }[event.key];
    if (event.key === "Enter" && at >= 0) {
      event.target.click();
      event.preventDefault();
    } else if (next !== undefined && rows.length > 0) {
      rows[clamp(next, 0, rows.length - 1)].focus();
      event.preventDefault();
    }
  });
}

/** Gives a pane new contents, and keeps the focus in it if it was there. */
export function refill(pane, ...children) {
  const hadFocus = pane.contains(document.activeElement);
  pane.replaceChildren(...children.flat().filter(Boolean));
  const first = pane.querySelector("tr[tabindex]");
  first?.setAttribute("tabindex", 0);
  pane.tabIndex = first ? -1 : 0;
  pane.scrollTop = 0;
  if (hadFocus) {
    focusIn(pane, { preventScroll: true });
  }
}

export function focusIn(pane, options) {
  (pane.querySelector("tr[tabindex='0']") ?? pane).focus(options);
}
