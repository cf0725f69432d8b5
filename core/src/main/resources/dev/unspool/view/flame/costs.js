import { amount, percent, signed } from "./format.js";
import { NONE, ROOT } from "./profile.js";

/** In standard deviations: a change counts as noise up to this. */
const NOISE = 3;

/** A sum of samples. Only a difference has old ones. */
export class Cost {
  weight = 0;
  samples = 0;
  oldWeight = 0;
  oldSamples = 0;

  get isEmpty() {
    return this.samples === 0 && this.oldSamples === 0;
  }
}

/** The cost of each node within a selection, as running sums, so that any range is a subtraction. */
export class Costs {
  /** `selection` is what `Choices.selection` gives. */
  constructor(profile, selection) {
    this.profile = profile;
    this.unit = profile.events[selection.event].unit;
    this.now = runningSums(profile, profile.run, selection);
    this.old = profile.isDifference ? runningSums(profile, profile.runs[0], selection) : null;
    this.whole = this.totalOf(ROOT);
    // What one unit of weight counts for when the runs are compared.
    const wholes = [this.whole.oldWeight, this.whole.weight];
    [this.oldScale, this.scale] = wholes.map(
      (own) => 1 / ((profile.isAbsolute ? Math.max(...wholes) : own) || 1),
    );
    this.oldPart = this.old && selection.widths !== "new" ? this.oldScale : 0;
    this.part = this.old && selection.widths === "old" ? 0 : this.scale;
  }

  /** Adds the own cost of the nodes from `first` up to `end`. */
  add(cost, first, end) {
    cost.weight += this.now.weight[end] - this.now.weight[first];
    cost.samples += this.now.samples[end] - this.now.samples[first];
    if (this.old) {
      cost.oldWeight += this.old.weight[end] - this.old.weight[first];
      cost.oldSamples += this.old.samples[end] - this.old.samples[first];
    }
    return cost;
  }

  hasSamples(first, end) {
    return (
      this.now.samples[end] > this.now.samples[first] ||
      (this.old !== null && this.old.samples[end] > this.old.samples[first])
    );
  }

  totalOf(node) {
    return this.add(new Cost(), node, this.profile.end[node]);
  }

  /** Own costs by a key below `keyCount`, as a sparse array. `keyOf` a node may be NONE. */
  selfBy(keyCount, keyOf) {
    const sums = new Array(keyCount);
    for (let node = ROOT + 1; node < this.profile.size; node++) {
      const key = this.hasSamples(node, node + 1) ? keyOf(node) : NONE;
      if (key !== NONE) {
        sums[key] = this.add(sums[key] ?? new Cost(), node, node + 1);
      }
    }
    return sums;
  }

  /** The same with all that they call. A stack counts once for a key, however often it has it. */
  totalBy(keyCount, keyOf) {
    const { end, size } = this.profile;
    const sums = new Array(keyCount);
    const countedUpTo = new Int32Array(keyCount);
    for (let node = ROOT + 1; node < size; node++) {
      const key = keyOf(node);
      if (key !== NONE && node >= countedUpTo[key] && this.hasSamples(node, end[node])) {
        sums[key] = this.add(sums[key] ?? new Cost(), node, end[node]);
        countedUpTo[key] = end[node];
      }
    }
    return sums;
  }

  /** In no unit: only the ratio of two widths means anything. */
  width(cost) {
    return cost.weight * this.part + cost.oldWeight * this.oldPart;
  }

  share(cost) {
    return cost.weight / (this.whole.weight || 1);
  }

  oldShare(cost) {
    return cost.oldWeight / (this.whole.oldWeight || 1);
  }

  /** From the old run to the new one, as a share. */
  change(cost) {
    return cost.weight * this.scale - cost.oldWeight * this.oldScale;
  }

  changeText(cost) {
    return this.profile.isAbsolute
      ? signed(cost.weight - cost.oldWeight, (weight) => amount(weight, this.unit))
      : signed(Math.round(1e4 * this.change(cost)) / 1e4, percent);
  }

  /** The change against the greater of the two costs: -1 for vanished code, and 1 for new. */
  growth(cost) {
    const greater = Math.max(cost.weight * this.scale, cost.oldWeight * this.oldScale);
    return greater === 0 ? 0 : this.change(cost) / greater;
  }

  isBeyondNoise(cost) {
    const variance =
      this.#variance(cost.weight, cost.samples, this.whole.weight, this.scale) +
      this.#variance(cost.oldWeight, cost.oldSamples, this.whole.oldWeight, this.oldScale);
    return Math.abs(this.change(cost)) > NOISE * Math.sqrt(variance) + 1e-12;
  }

  /** A count of samples varies by its root; a share less so, the nearer it is to all. */
  #variance(weight, samples, whole, scale) {
    const rest = this.profile.isAbsolute ? 1 : 1 - weight / (whole || 1);
    return samples === 0 ? 0 : ((weight * scale) ** 2 / samples) * rest;
  }
}

function runningSums(profile, run, selection) {
  const weight = new Float64Array(profile.size + 1);
  const samples = new Float64Array(profile.size + 1);
  const isChosen = selection.lanesOf(run);
  const [from, to] = selection.slots ?? [0, Number.POSITIVE_INFINITY];
  const { cells } = run;
  for (let cell = 0; cell < cells.node.length; cell++) {
    if (isChosen[cells.lane[cell]] && cells.slot[cell] >= from && cells.slot[cell] < to) {
      weight[cells.node[cell] + 1] += cells.weight[cell];
      samples[cells.node[cell] + 1] += cells.samples[cell];
    }
  }
  for (let node = ROOT; node < profile.size; node++) {
    weight[node + 1] += weight[node];
    samples[node + 1] += samples[node];
  }
  return { weight, samples };
}
