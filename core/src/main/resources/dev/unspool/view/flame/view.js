/** All that the user has chosen, as strings. It lives in the address, which omits what is empty. */
const FIELDS = [
  "event",
  "process",
  "thread",
  "range",
  "window",
  "lanes",
  "inverted",
  "widths",
  "zoom",
  "search",
  "function",
  "sort",
  "panel",
  "theme",
];

/** The gesture of typing a search and going through its matches. */
export const SEARCHING = "searching";

export class View {
  #listener;
  #gesture = null;

  /** `listener` is told the fields that have changed. */
  start(listener) {
    this.#listener = listener;
    addEventListener("popstate", () => this.#read());
    this.#read();
  }

  /** Takes a step that Back undoes. Changes that follow each other in one `gesture` are one step. */
  go(changes, gesture = null) {
    const goesOn = gesture !== null && gesture === this.#gesture;
    if (this.#change(changes, goesOn ? "replaceState" : "pushState")) {
      this.#gesture = gesture;
    }
  }

  endGesture() {
    this.#gesture = null;
  }

  /** Changes the view without such a step. */
  adjust(changes) {
    this.#change(changes, "replaceState");
  }

  #change(changes, method) {
    const hasChanged = this.#take(changes);
    if (hasChanged) {
      const chosen = FIELDS.filter((field) => this[field]).map((field) => [field, this[field]]);
      try {
        history[method](null, "", `#${new URLSearchParams(chosen)}`);
      } catch {
        // A sandboxed frame, such as a preview of an attachment, has no history of its own.
      }
    }
    return hasChanged;
  }

  #read() {
    this.endGesture();
    const given = new URLSearchParams(location.hash.slice(1));
    this.#take(Object.fromEntries(FIELDS.map((field) => [field, given.get(field) ?? ""])));
  }

  #take(changes) {
    const changed = Object.keys(changes).filter((field) => this[field] !== String(changes[field]));
    for (const field of changed) {
      this[field] = String(changes[field]);
    }
    if (changed.length > 0) {
      this.#listener(new Set(changed));
    }
    return changed.length > 0;
  }
}
