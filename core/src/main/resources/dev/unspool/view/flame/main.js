import { Boxes } from "./boxes.js";
import { Choices } from "./choices.js";
import { Cost, Costs } from "./costs.js";
import { showDetails } from "./details.js";
import { byId } from "./dom.js";
import { amount, counted, percent } from "./format.js";
import { Graph } from "./graph.js";
import { showHealth } from "./health.js";
import { Palette } from "./palette.js";
import { NONE, Profile } from "./profile.js";
import { Strip } from "./strip.js";
import { FunctionTable } from "./table.js";
import { View } from "./view.js";

/** The fields of the view that decide which samples count. */
const SELECTING = ["event", "process", "thread", "range", "widths"];

/** The rows of buttons, by the field that each sets. */
const SWITCHES = { inverted: "direction", widths: "widths", panel: "tabs" };

const profile = new Profile(JSON.parse(byId("data").textContent));
const view = new View();
const choices = new Choices(profile, view);
const strip = new Strip(profile, view);
const graph = new Graph(view);
const table = new FunctionTable(view);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** Works out again what depends on the changed fields, and no more. */
function update(changed) {
  const hasChanged = (...fields) => fields.some((field) => changed.has(field));
  const selection = {
    event: choices.event,
    lanesOf: (run) => choices.lanesOf(run),
    slots: strip.range,
    widths: view.widths,
  };
  if (hasChanged("theme")) {
    document.documentElement.className = isDark() ? "dark" : "";
    graph.palette = new Palette(profile);
    graph.palette.showLegend();
  }
  if (hasChanged(...SELECTING)) {
    table.weigh(new Costs(profile, selection));
    choices.show();
    showTotal(table.costs);
    showHealth(profile, choices.event);
  }
  if (hasChanged(...SELECTING, "theme")) {
    strip.show(selection, graph.palette);
  }
  if (hasChanged(...SELECTING, "inverted")) {
    graph.show(new Boxes(table.costs, view.inverted !== ""));
  } else if (hasChanged("zoom")) {
    graph.show(graph.boxes);
  }
  if (hasChanged(...SELECTING, "search")) {
    graph.matches = search(table.costs);
  }
  if (hasChanged(...SELECTING, "search", "sort", "theme")) {
    table.show(graph.matches, graph.palette);
  }
  if (hasChanged(...SELECTING, "function", "theme")) {
    const fn = Number.parseInt(view.function, 10);
    graph.chosen = fn >= 0 && fn < profile.functionCount ? fn : NONE;
    table.mark(graph.chosen);
    if (graph.chosen !== NONE) {
      showDetails(table, graph.chosen);
    }
  }
  showControls();
  graph.redraw();
}

function isDark() {
  return view.theme ? view.theme === "dark" : prefersDark.matches;
}

function showTotal({ whole, unit, oldUnit }) {
  const both = (old, now) => (profile.isDifference ? `${old} → ${now}` : now);
  const isCount = whole.weight === whole.samples && unit === "count";
  const parts = [
    both(counted(whole.oldSamples, "sample"), counted(whole.samples, "sample")),
    !isCount && both(amount(whole.oldWeight, oldUnit), amount(whole.weight, unit)),
    profile.events.length === 1 && profile.events[0].name.replace(/^samples$/, ""),
  ];
  byId("total").textContent = parts.filter(Boolean).join(" · ");
}

/** Shows the share of the stacks that have a match, and gives the functions that are one. */
function search(costs) {
  const output = byId("matched");
  let matches = null;
  try {
    matches = view.search ? profile.matching(view.search) : null;
    output.value = "";
  } catch {
    output.value = "bad pattern";
  }
  if (matches) {
    const [cost = new Cost()] = costs.totalBy(1, (node) =>
      matches[profile.functionAt(node)] ? 0 : NONE,
    );
    const old = profile.isDifference ? `${percent(costs.oldShare(cost))} → ` : "";
    output.value = cost.isEmpty ? "no match" : `${old}${percent(costs.share(cost))} matched`;
  }
  return matches;
}

function showControls() {
  for (const [field, id] of Object.entries(SWITCHES)) {
    for (const button of byId(id).children) {
      button.ariaPressed = button.value === view[field];
    }
  }
  if (byId("search").value !== view.search) {
    byId("search").value = view.search;
  }
  const { zoom, boxes } = graph;
  byId("clear-zoom").hidden = zoom === boxes.root;
  byId("clear-zoom").textContent = `Zoomed to ${percent(zoom.width / boxes.root.width)}`;
  byId("clear-range").hidden = !strip.range;
  byId("clear-range").textContent = strip.range ? strip.rangeText : "";
  byId("panel").hidden = view.panel === "none";
  byId("health").hidden = view.panel !== "stacks";
  byId("functions").hidden = view.panel === "stacks";
  byId("details").hidden = view.panel === "stacks" || graph.chosen === NONE;
}

const commands = {
  "/": () => byId("search").select(),
  "?": () => byId("keys").showModal(),
  i: () => view.go({ inverted: view.inverted ? "" : "1", zoom: "" }),
  t: () => view.adjust({ panel: view.panel === "none" ? "" : "none" }),
  d: () => view.adjust({ theme: isDark() ? "light" : "dark" }),
  Escape: () => {
    const field = ["search", "zoom", "function", "range"].find((name) => view[name]);
    view.go(field ? { [field]: "" } : {});
  },
};

function press(event) {
  const { key, target } = event;
  if (
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    byId("keys").open
  ) {
    return;
  }
  if (target === byId("search")) {
    if (key === "Escape") {
      view.go({ search: "" });
    }
    if (key === "Enter") {
      graph.press("n");
    }
    if (key === "Escape" || key === "Enter") {
      byId("graph").focus({ preventScroll: true });
    }
  } else if (!target.matches("select")) {
    const isOwnKey = key === "Enter" && target.matches("button");
    commands[key]?.();
    if (key in commands || (!isOwnKey && graph.press(key))) {
      event.preventDefault();
    }
    if (key.startsWith("Arrow")) {
      byId("graph").focus({ preventScroll: true });
    }
  }
}

for (const [field, id] of Object.entries(SWITCHES)) {
  for (const button of byId(id).children) {
    const unzoom = () =>
      field === "inverted" && view.inverted !== button.value ? { zoom: "" } : {};
    button.onclick = () => view.go({ [field]: button.value, ...unzoom() });
  }
}
byId("search").oninput = ({ target }) => view.adjust({ search: target.value });
byId("clear-zoom").onclick = () => view.go({ zoom: "", function: "" });
byId("clear-range").onclick = () => view.go({ range: "" });
byId("health-chip").onclick = () => view.go({ panel: "stacks" });
byId("theme").onclick = commands.d;
byId("show-keys").onclick = commands["?"];
byId("show-panel").onclick = commands.t;
byId("keys").onclick = () => byId("keys").close();
byId("widths").hidden = !profile.isDifference;
Object.assign(byId("title"), { textContent: profile.title, title: profile.title });
document.title = `${profile.title} · unspool`;
addEventListener("keydown", press);
prefersDark.addEventListener("change", () => update(new Set(["theme"])));
view.start(update);
