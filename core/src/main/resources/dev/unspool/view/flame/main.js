import { showBinaries } from "./binaries.js";
import { Boxes } from "./boxes.js";
import { Choices } from "./choices.js";
import { Cost, Costs } from "./costs.js";
import { showDetails } from "./details.js";
import { byId } from "./dom.js";
import { amount, counted, percent } from "./format.js";
import { Graph } from "./graph.js";
import { Health } from "./health.js";
import { listenToKeys } from "./keys.js";
import { Palette } from "./palette.js";
import { NONE, Profile } from "./profile.js";
import { moveAmongRows } from "./rows.js";
import { Search } from "./search.js";
import { SELECTING, Selection } from "./selection.js";
import { FunctionTable } from "./table.js";
import { Timeline } from "./timeline.js";
import { SEARCHING, View } from "./view.js";

/** The rows of buttons, by the field that each sets. */
const SWITCHES = { inverted: "direction", widths: "widths", panel: "tabs" };

const profile = await Profile.read(JSON.parse(byId("data").textContent));
const view = new View();
const choices = new Choices(profile, view);
const timeline = new Timeline(profile, view);
const graph = new Graph(view);
const table = new FunctionTable(view);
const search = new Search(profile);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

let costs = null;

/** Works out again what depends on the changed fields, and no more. */
function update(changed) {
  const hasChanged = (...fields) => fields.some((field) => changed.has(field));
  const selection = new Selection(profile, view);
  if (hasChanged("theme")) {
    document.documentElement.className = isDark() ? "dark" : "";
    graph.palette = new Palette(profile);
  }
  if (hasChanged(...SELECTING)) {
    costs = new Costs(profile, selection);
    graph.health = new Health(costs, selection);
    graph.health.showChip();
    choices.show(selection);
    showTotal(costs);
  }
  if (hasChanged(...SELECTING, "theme")) {
    graph.palette.showLegend(costs);
  }
  if (hasChanged(...SELECTING, "theme", "window", "lanes")) {
    timeline.show(selection, graph.palette);
  }
  if (hasChanged(...SELECTING, "inverted")) {
    graph.show(new Boxes(costs, view.inverted !== ""));
  } else if (hasChanged("zoom")) {
    graph.show(graph.boxes);
  }
  if (hasChanged(...SELECTING, "search")) {
    graph.matches = showMatches(costs);
  }
  if (hasChanged(...SELECTING, "search", "sort", "theme")) {
    table.show(costs, graph.matches, graph.palette);
  }
  if (hasChanged(...SELECTING, "panel", "theme") && view.panel === "binaries") {
    showBinaries(costs, selection, view, graph.palette);
  }
  if (hasChanged(...SELECTING, "panel") && view.panel === "stacks") {
    graph.health.showPane();
  }
  if (hasChanged(...SELECTING, "function", "theme")) {
    graph.chosen = profile.linked(view.function);
    table.mark(graph.chosen);
    if (view.function) {
      showDetails(table, graph.chosen, graph.health);
    }
  }
  if (hasChanged(...SELECTING, "inverted", "search", "function")) {
    graph.forgetMatches();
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
    profile.runs.some(({ runCount }) => runCount > 1) &&
      `means of ${profile.runs[0].runCount} and ${counted(profile.run.runCount, "run")}`,
    profile.events.length === 1 && profile.events[0].name.replace(/^samples$/, ""),
  ];
  byId("total").textContent = parts.filter(Boolean).join(" · ");
}

/** Shows the share of the stacks that have a match, and gives the functions that are one. */
function showMatches(costs) {
  const output = byId("matched");
  let found = null;
  try {
    found = view.search ? search.find(view.search) : null;
    output.value = "";
  } catch {
    output.value = "bad pattern";
  }
  if (found) {
    const keyOf = (node) => (found.matches[profile.functionAt(node)] ? 0 : NONE);
    const shareOf = ([cost = new Cost()]) =>
      (profile.isDifference ? `${percent(costs.oldShare(cost))} → ` : "") +
      percent(costs.share(cost));
    const total = costs.totalBy(1, keyOf);
    // Nearly every stack passes through libc, so for a binary that alone says little.
    const self = found.byBinary ? shareOf(costs.selfBy(1, keyOf)) : shareOf(total);
    const rest = self === shareOf(total) ? "" : `, ${self} self`;
    output.value = total[0] ? `${shareOf(total)} matched${rest}` : "no match";
  }
  return found?.matches ?? null;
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
  byId("panel").hidden = view.panel === "none";
  byId("health").hidden = view.panel !== "stacks";
  byId("binaries").hidden = view.panel !== "binaries";
  byId("functions").hidden = view.panel === "stacks" || view.panel === "binaries";
  byId("details").hidden = !view.function;
  // Hiding what has the focus would send the Tab key back to the top of the page.
  if (document.activeElement?.closest("[hidden]")) {
    byId("graph").focus({ preventScroll: true });
  }
}

const commands = listenToKeys(view, graph, isDark);
for (const [field, id] of Object.entries(SWITCHES)) {
  for (const button of byId(id).children) {
    const unzoom = () =>
      field === "inverted" && view.inverted !== button.value ? { zoom: "" } : {};
    button.onclick = () => view.go({ [field]: button.value, ...unzoom() });
  }
}
for (const id of ["functions", "binaries", "details"]) {
  moveAmongRows(byId(id));
}
byId("search").onfocus = () => view.endGesture();
byId("search").oninput = ({ target }) => view.go({ search: target.value }, SEARCHING);
byId("clear-zoom").onclick = () => view.go({ zoom: "", function: "" });
byId("health-chip").onclick = () => view.go({ panel: "stacks" });
byId("theme").onclick = commands.d;
byId("show-keys").onclick = commands["?"];
byId("show-panel").onclick = commands.t;
byId("keys").onclick = () => byId("keys").close();
byId("widths").hidden = !profile.isDifference;
Object.assign(byId("title"), { textContent: profile.title, title: profile.title });
document.title = `${profile.title} · unspool`;
document.body.classList.toggle("difference", profile.isDifference);
prefersDark.addEventListener("change", () => update(new Set(["theme"])));
view.start(update);
document.body.ariaBusy = false;
