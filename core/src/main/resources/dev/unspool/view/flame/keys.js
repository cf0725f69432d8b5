import { byId, isModified } from "./dom.js";
import { focusIn } from "./rows.js";

/** What Esc clears, the first that is set. */
const CLEARED = ["search", "zoom", "function", "range", "window", "thread", "process"];

/** The keys that work wherever the focus is. Gives the commands, which buttons have too. */
export function listenToKeys(view, graph, isDark) {
  const focusGraph = () => byId("graph").focus({ preventScroll: true });
  const focusPanel = (id) => {
    view.adjust(view.panel === "none" ? { panel: "" } : {});
    focusIn(byId(id ?? { binaries: "binaries", stacks: "health" }[view.panel] ?? "functions"));
  };
  const commands = {
    "/": () => {
      byId("search").focus();
      byId("search").select();
    },
    "?": () => byId("keys").showModal(),
    1: () => byId("timeline").focus(),
    2: focusGraph,
    3: () => focusPanel(),
    4: () => focusPanel("details"),
    i: () => view.go({ inverted: view.inverted ? "" : "1", zoom: "" }),
    l: () => view.adjust({ lanes: view.lanes === "none" ? "" : "none" }),
    t: () => view.adjust({ panel: view.panel === "none" ? "" : "none" }),
    d: () => view.adjust({ theme: isDark() ? "light" : "dark" }),
    Escape: () => {
      const field = CLEARED.find((name) => view[name]);
      view.go(field ? { [field]: "" } : {});
    },
  };

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || isModified(event) || byId("keys").open) {
      return;
    }
    const isArrow = key.startsWith("Arrow");
    const belongsToTarget =
      (key === "Enter" && target.matches("button, select")) ||
      (isArrow && target.matches("select, #panel *"));
    if (target === byId("search")) {
      if (key === "Escape") {
        view.go({ search: "" });
      } else if (key === "Enter") {
        graph.press(event.shiftKey ? "N" : "n");
      }
      if (key === "Escape" || key === "Enter") {
        focusGraph();
      }
    } else if (Object.hasOwn(commands, key)) {
      commands[key]();
      event.preventDefault();
    } else if (!belongsToTarget && graph.press(key)) {
      event.preventDefault();
      if (isArrow) {
        focusGraph();
      }
    }
  });
  return commands;
}
