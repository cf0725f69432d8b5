import { aside, byId, make, swatch } from "./dom.js";
import { amount, moment } from "./format.js";
import { ROOT } from "./profile.js";
import { factList, showTip } from "./tip.js";
import { STATES } from "./track.js";

const MOST_FRAMES = 10;
const LONGEST_COMMAND = 600;

/** Of the states that occur. */
export function showStateLegend({ states, isEstimated }) {
  const entries = STATES.filter((state) => states[state].some((share) => share > 0)).map((state) =>
    make("li", {}, swatch(`var(--${state.replace(" ", "-")})`), state),
  );
  byId("states").replaceChildren(...entries);
  if (isEstimated) {
    byId("states").title =
      "As samples suggest. Record with --latency to tell runnable from blocked.";
  }
}

/** Describes the bar of the activity at a moment. */
export function showBarTip({ profile, selection }, { from, step, layers }, time, x, y) {
  const { name, unit } = profile.events[selection.event];
  const bar = Math.floor((time - from) / step);
  const weight = layers.reduce((sum, layer) => sum + (layer[bar] ?? 0), 0);
  const facts = [[name, `${amount(weight, unit)} in ${amount(step, "nanoseconds")}`]];
  if (unit === "nanoseconds") {
    facts.push(["Threads at once", (weight / step).toFixed(1)]);
  }
  showTip(x, y, make("h2", {}, `${moment(from + bar * step, step)} s`), factList(facts));
}

/** Describes a lane and, unless `cell` is null, one of its samples, near a point of the window. */
export function showLaneTip({ profile, selection }, lane, cell, x, y) {
  const { range } = selection;
  const inSeconds = (time) => moment(time, 1e6);
  const life = `${inSeconds(lane.start)} – ${inSeconds(lane.end)} s`;
  const times = lane.track.between(...(range ?? [lane.start, lane.end]));
  const facts = STATES.flatMap((state, at) =>
    times[at] > 0
      ? [[state[0].toUpperCase() + state.slice(1), amount(times[at], "nanoseconds")]]
      : [],
  );
  const caveats = [
    range && "in the selected range",
    profile.run.isEstimated && "as samples suggest",
  ];
  const notes = [lane.number && `${lane.field} ${lane.number}`, life];
  showTip(
    x,
    y,
    make("h2", {}, lane.names.join(" → ")),
    make("p", {}, aside(notes.filter(Boolean).join(" · "))),
    lane.command && make("p", { className: "code" }, lane.command.slice(0, LONGEST_COMMAND)),
    facts.length > 0 && factList(facts),
    facts.length > 0 &&
      caveats.some(Boolean) &&
      make("p", {}, aside(caveats.filter(Boolean).join(", "))),
    cell !== null && sampleText(profile, cell),
  );
}

/** The innermost function first, as debuggers print a stack. */
function sampleText(profile, cell) {
  const { start, length, node } = profile.run.cells;
  const frames = [];
  for (let at = node[cell]; at !== ROOT; at = profile.caller[at]) {
    frames.push(profile.functionAt(at));
  }
  const what =
    length[cell] > 0 ? `A wait of ${amount(length[cell], "nanoseconds")} from` : "A sample at";
  const rest = frames.length - MOST_FRAMES;
  return make(
    "div",
    { className: "stack" },
    make("p", {}, aside(`${what} ${moment(start[cell], profile.run.tickNanos)} s`)),
    frames.slice(0, MOST_FRAMES).map((fn) => make("p", {}, profile.spellingsOf(fn)[1])),
    rest > 0 && make("p", {}, aside(`and ${rest} more`)),
  );
}
