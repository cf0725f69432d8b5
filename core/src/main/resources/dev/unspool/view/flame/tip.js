import { aside, byId, make } from "./dom.js";
import { amount, clamp, counted, percent } from "./format.js";

const GAP = 14;
const LONGEST_NAME = 400;
const KINDS = { kernel: "kernel", jit: "JIT" };

/** Describes a box, near a point of the window. */
export function showBoxTip({ boxes, health }, box, x, y) {
  const { costs, profile } = boxes;
  const fn = profile.functionAt(box.node);
  const inferred = box.inferred ? costs.width(box.inferred) / box.width : 0;
  const ownChange = costs.verdicts?.ofFunction(fn)?.self;
  const notes = [
    profile.binaryOf(fn),
    KINDS[profile.kindOf(fn)],
    !profile.isDifference && profile.isInlined(box.node) && "inlined",
    ownChange && `its own cost ${ownChange > 0 ? "grew" : "shrank"} beyond noise`,
    inferred > 0 && `inferred in ${percent(inferred)} of its stacks`,
  ];
  const rest = boxes.isInverted || profile.isDifference ? null : boxes.rest(box);
  const [name, brief] = profile.spellingsOf(fn);
  showTip(
    x,
    y,
    make("h2", {}, name.length > LONGEST_NAME ? brief : name),
    make("p", {}, aside(notes.filter(Boolean).join(" · "))),
    factsOf(costs, box, rest),
    ...(profile.isCode(fn) ? [] : (health.cardsOf(name)[0]?.querySelectorAll("p") ?? [])),
  );
}

export function showTip(x, y, ...contents) {
  const tip = byId("tip");
  tip.replaceChildren(...contents.filter(Boolean));
  tip.hidden = false;
  const fitsBelow = y + GAP + tip.offsetHeight < innerHeight;
  tip.style.left = `${clamp(x + GAP, 0, byId("picture").offsetWidth - tip.offsetWidth - GAP)}px`;
  tip.style.top = `${Math.max(0, fitsBelow ? y + GAP : y - 2 * GAP - tip.offsetHeight)}px`;
}

export function hideTip() {
  byId("tip").hidden = true;
}

/** `self` may be absent. */
export function factsOf(costs, total, self) {
  const hasSelf = self && !self.isEmpty;
  if (!costs.profile.isDifference) {
    const own = hasSelf ? [["Self", describe(costs, self)]] : [];
    return factList([["Total", describe(costs, total)], ...own]);
  }
  const [old, now, [, change]] = comparison(costs, total);
  return factList(
    hasSelf
      ? [old, now, ["Total", change], ["Self", comparison(costs, self)[2][1]]]
      : [old, now, ["Change", change]],
  );
}

/** Of pairs of a term and its text. */
export function factList(facts) {
  return make(
    "dl",
    {},
    facts.flatMap(([term, text]) => [make("dt", {}, term), make("dd", {}, text)]),
  );
}

export function describe(costs, cost) {
  return inWords(costs.share(cost), cost.weight, cost.samples, costs.unit);
}

/** Pairs of a term and its text. */
export function comparison(costs, cost) {
  const ratio = (cost.weight * costs.scale) / (cost.oldWeight * costs.oldScale);
  const verdict = [
    costs.changeText(cost),
    costs.verdicts.fateOf(cost) ?? (ratio > 0 && Number.isFinite(ratio) && `× ${ratio.toFixed(2)}`),
    costs.verdicts.textOf(cost),
  ].filter(Boolean);
  return [
    ["Old", inWords(costs.oldShare(cost), cost.oldWeight, cost.oldSamples, costs.oldUnit)],
    ["New", describe(costs, cost)],
    ["Change", verdict.join(" · ")],
  ];
}

function inWords(share, weight, samples, unit) {
  if (samples === 0 && weight === 0) {
    return "none";
  }
  const own = weight === samples && unit === "count" ? [] : [amount(weight, unit)];
  return [percent(share), ...own, ...(samples ? [counted(samples, "sample")] : [])].join(" · ");
}
