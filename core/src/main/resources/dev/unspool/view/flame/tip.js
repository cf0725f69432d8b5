import { aside, byId, make } from "./dom.js";
import { amount, counted, percent } from "./format.js";

const GAP = 14;
const LONGEST_NAME = 400;
const KINDS = { kernel: "kernel", jit: "JIT" };

/** Describes a box, near a point of the window. */
export function showTip(boxes, box, x, y) {
  const { costs, profile } = boxes;
  const fn = profile.functionAt(box.node);
  const inferred = box.inferred ? costs.width(box.inferred) / box.width : 0;
  const notes = [
    profile.binaryOf(fn),
    KINDS[profile.kindOf(fn)],
    profile.isInlined(box.node) && "inlined",
    inferred > 0 && `inferred in ${percent(inferred)} of its stacks`,
  ];
  const rest = boxes.isInverted ? null : boxes.rest(box);
  const [name, brief] = profile.spellingsOf(fn);
  const tip = byId("tip");
  tip.replaceChildren(
    make("h2", {}, name.length > LONGEST_NAME ? brief : name),
    make("p", {}, aside(notes.filter(Boolean).join(" · "))),
    factsOf(costs, box, rest),
  );
  tip.hidden = false;
  const fitsBelow = y + GAP + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(x + GAP, byId("picture").offsetWidth - tip.offsetWidth - GAP))}px`;
  tip.style.top = `${Math.max(0, fitsBelow ? y + GAP : y - 2 * GAP - tip.offsetHeight)}px`;
}

export function hideTip() {
  byId("tip").hidden = true;
}

/** `self` may be absent. */
export function factsOf(costs, total, self) {
  const facts = costs.profile.isDifference
    ? comparison(costs, total)
    : [
        ["Total", describe(costs, total)],
        ...(self?.samples ? [["Self", describe(costs, self)]] : []),
      ];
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
    cost.samples === 0 ? "gone" : cost.oldSamples === 0 ? "new" : `× ${ratio.toFixed(2)}`,
    costs.isBeyondNoise(cost) ? "beyond noise" : "within noise",
  ];
  return [
    ["Old", inWords(costs.oldShare(cost), cost.oldWeight, cost.oldSamples, costs.oldUnit)],
    ["New", describe(costs, cost)],
    ["Change", verdict.join(" · ")],
  ];
}

function inWords(share, weight, samples, unit) {
  if (samples === 0) {
    return "none";
  }
  const own = weight === samples && unit === "count" ? [] : [amount(weight, unit)];
  return [percent(share), ...own, counted(samples, "sample")].join(" · ");
}
