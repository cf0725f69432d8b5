import { aside, byId, make } from "./dom.js";
import { counted, grouped, percent } from "./format.js";
import { NONE } from "./profile.js";
import { refill } from "./rows.js";
import { shareCell } from "./table.js";

const MOST_PLACES = 20;

/** As in StackWarning.java. */
const TOLERATED_CUTS = 0.02;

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

/** What `unspool stacks` would say of the selected samples. */
export class Health {
  constructor(costs, selection) {
    this.costs = costs;
    this.tallies = costs.profile.runs.map((run) => tallyOf(run, selection));
  }

  showChip() {
    const { samples, ends, places, run } = this.tallies.at(-1);
    const cut = places.reduce((sum, place) => sum + place.samples, 0);
    const lost = this.tallies.reduce((sum, tally) => sum + tally.run.lostSamples, 0);
    const isDoubtful = run.warning && run.places.length === 0;
    const isUnsound = isDoubtful || lost > 0 || cut > TOLERATED_CUTS * samples;
    const cutText = cut > 0 && `${percent(cut / samples)} of stacks cut`;
    const chip = byId("health-chip");
    chip.hidden = !isUnsound && !ends.root && cut === 0;
    chip.className = `chip ${isUnsound ? "unsound" : "sound"}`;
    if (lost > 0) {
      chip.textContent = [`${counted(lost, "sample")} lost`, cutText].filter(Boolean).join(", ");
    } else if (isUnsound || !ends.root) {
      chip.textContent = cutText || "Doubtful stacks";
    } else {
      chip.textContent = `${percent(ends.root / samples)} whole stacks`;
    }
  }

  showPane() {
    const { isDifference } = this.costs.profile;
    refill(
      byId("health"),
      this.tallies.flatMap((tally, number) => {
        const { run, ends, places } = tally;
        const sums = isDifference && number === 0 ? this.costs.old : this.costs.now;
        const lost = `The whole recording lost ${counted(run.lostSamples, "sample")}.`;
        return [
          isDifference && make("h2", { className: "block" }, run.title),
          ...shares("Stacks, by why they end", ends),
          ...shares("Frames, by how they were found", originsOf(this.costs.profile, sums)),
          run.warning && run.places.length === 0 && card(...run.warning.split("\n").map(sentence)),
          run.lostSamples > 0 && card(sentence(lost)),
          places.length > 0 && make("h3", {}, "Where stacks are cut"),
          ...placeCards(places, tally.samples),
        ];
      }),
    );
  }

  /** The places, causes and remedies behind a box such as `[cut: no-table]`. */
  cardsOf(name) {
    const cardsIn = ({ places, samples }) =>
      placeCards(
        places.filter(({ end }) => name === `[cut: ${end}]`),
        samples,
      );
    return this.tallies.map(cardsIn).findLast((cards) => cards.length > 0) ?? [];
  }
}

function tallyOf(run, selection) {
  const ends = {};
  const places = new Map();
  let samples = 0;
  for (const group of selection.groupsOf(run)) {
    const count = group.end ? selection.sumOf(run, group).samples : 0;
    if (count > 0) {
      samples += count;
      ends[group.end] = (ends[group.end] ?? 0) + count;
      if (group.isCut) {
        const key = group.place === NONE ? group.end : group.place;
        const place = places.get(key) ?? { ...placeOf(run, group), samples: 0 };
        place.samples += count;
        places.set(key, place);
      }
    }
  }
  return { run, samples, ends, places: [...places.values()].sort((a, b) => b.samples - a.samples) };
}

/** Where a filter has hidden the last frame, the advice is that of the worst place of its kind. */
function placeOf({ places }, { place, end }) {
  const { cause = "", remedy = "" } = places.find((other) => other.end === end) ?? {};
  return places[place] ?? { end, cause, remedy };
}

function originsOf(profile, { samples }) {
  const counts = profile.origins.map(() => 0);
  for (const node of profile.frames) {
    const origin = profile.sites.origin[profile.site[node]];
    if (origin !== NONE) {
      counts[origin] += samples[profile.end[node]] - samples[node];
    }
  }
  return Object.fromEntries(profile.origins.map((label, origin) => [label, counts[origin]]));
}

function placeCards(places, whole) {
  const where = (at) => (at.where ? `in ${at.where} at ${at.address}` : "in a hidden frame");
  const listed = places.slice(0, MOST_PLACES);
  const byAdvice = Map.groupBy(listed, ({ cause, remedy }) => `${cause}\n${remedy}`);
  const cards = [...byAdvice.values()].map((alike) => {
    const samples = alike.reduce((sum, place) => sum + place.samples, 0);
    const share = (place) => (alike.length > 1 ? `${percent(place.samples / whole)} ` : "");
    return card(
      make("h2", {}, `${percent(samples / whole)} ${alike[0].end}`),
      ...[alike[0].cause, alike[0].remedy].map(sentence),
      ...alike.map((at) => make("div", {}, aside(share(at) + where(at)))),
    );
  });
  const unlisted = counted(places.length - listed.length, "more place");
  return places.length > listed.length
    ? [...cards, card(sentence(`\`unspool stacks --json\` lists ${unlisted}.`))]
    : cards;
}

function shares(title, counts) {
  const whole = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const rows = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .sort((a, b) => b[1] - a[1])
    .map(([label, count]) =>
      make(
        "tr",
        { title: grouped(count) },
        shareCell(count / whole),
        make("td", {}, label, aside(MEANINGS[label] ?? "cut")),
      ),
    );
  return whole === 0 ? [] : [make("h3", {}, title), make("table", { ariaLabel: title }, rows)];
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
