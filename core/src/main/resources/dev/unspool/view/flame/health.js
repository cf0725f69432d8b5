import { aside, byId, make } from "./dom.js";
import { counted, grouped, percent } from "./format.js";
import { shareCell } from "./table.js";

const MOST_PLACES = 20;

/** The ends of stacks that lack no caller against the user's wish. */
const UNCUT = ["root", "max-stack", "chain-end"];

const MEANINGS = {
  root: "whole",
  "max-stack": "as deep as was asked for",
  "chain-end": "as the kernel or another tool gave it",
  sampled: "or in a recorded chain",
  table: "by an unwind table",
  "branch-record": "by the processor",
  "frame-pointer": "inferred",
  analysed: "inferred from instructions",
  joined: "inferred from an earlier stack",
  "read-later": "inferred from the live stack",
};

/** What `unspool stacks` says of one event, whatever else is selected. */
export function showHealth(profile, event) {
  const tallyOf = (run) => run.stacks.events[event];
  byId("health").replaceChildren(
    ...profile.runs.flatMap((run) => [
      profile.isDifference ? make("h2", { className: "block" }, run.title) : "",
      ...summary(run, tallyOf(run)),
    ]),
  );

  const { samples, ends } = tallyOf(profile.run);
  const cut = UNCUT.reduce((left, end) => left - (ends[end] ?? 0), samples);
  const hasWarning = profile.runs.some((run) => run.warning);
  const lost = profile.runs.reduce((total, run) => total + run.lostSamples, 0);
  const chip = byId("health-chip");
  chip.hidden = !hasWarning && !ends.root && cut === 0 && lost === 0;
  chip.className = `chip ${hasWarning || lost > 0 ? "unsound" : "sound"}`;
  if (lost > 0) {
    const rest = cut > 0 ? `, ${percent(cut / samples)} of stacks cut` : "";
    chip.textContent = `${counted(lost, "sample")} lost${rest}`;
  } else if (hasWarning || !ends.root) {
    chip.textContent = cut > 0 ? `${percent(cut / samples)} of stacks cut` : "Doubtful stacks";
  } else {
    chip.textContent = `${percent(ends.root / samples)} whole stacks`;
  }
}

function summary({ stacks, warning, lostSamples }, tally) {
  const listed = stacks.places.slice(0, MOST_PLACES);
  const byAdvice = new Map();
  for (const place of listed) {
    const advice = `${place.cause}\n${place.remedy}`;
    byAdvice.set(advice, [...(byAdvice.get(advice) ?? []), place]);
  }
  const places = [...byAdvice.values()].map((alike) => {
    const samples = alike.reduce((total, place) => total + place.samples, 0);
    const share = (place) =>
      alike.length > 1 ? `${percent(place.samples / stacks.samples)} ` : "";
    return card(
      make("h2", {}, `${percent(samples / stacks.samples)} ${alike[0].end}`),
      ...alike.map((place) => make("div", {}, aside(`${share(place)}in ${where(place)}`))),
      ...[alike[0].cause, alike[0].remedy].map(sentence),
    );
  });
  const unlisted = stacks.places.length - listed.length;
  const notes = [
    warning && places.length === 0 && card(...warning.split("\n").map(sentence)),
    lostSamples > 0 && card(sentence(`Recording lost ${counted(lostSamples, "sample")}.`)),
    places.length > 0 && make("h3", {}, "Where stacks are cut"),
    ...places,
    unlisted > 0 &&
      card(sentence(`\`unspool stacks --json\` lists ${counted(unlisted, "more place")}.`)),
  ];
  return [
    ...shares("Stacks, by why they end", tally.ends),
    ...shares("Frames, by how they were found", tally.origins),
    ...notes.filter(Boolean),
  ];
}

function where(place) {
  const name = place.function === "[unknown]" ? "" : `${place.function}, `;
  return `${name}${place.binary.split("/").at(-1)} at ${place.address}`;
}

function shares(title, counts) {
  const whole = Object.values(counts).reduce((total, count) => total + count, 0);
  const rows = Object.entries(counts).map(([label, count]) =>
    make(
      "tr",
      { title: grouped(count) },
      shareCell(count / whole),
      make("td", {}, label, aside(MEANINGS[label] ?? "cut")),
    ),
  );
  return whole === 0 ? [] : [make("h3", {}, title), make("table", {}, rows)];
}

function card(...children) {
  return make("div", { className: "card" }, children);
}

/** What stands between backticks is a command. */
function sentence(text) {
  return make(
    "p",
    {},
    text.split("`").map((part, i) => (i % 2 === 1 ? make("code", {}, part) : part)),
  );
}
