import { accumulated } from "./columns.js";
import { amount, percent, signed } from "./format.js";
import { NONE, ROOT } from "./profile.js";
import { Verdicts } from "./verdicts.js";

/** A sum of samples. Only a difference has old ones, and the squares of their weights. */
export class Cost {
  weight = 0;
  samples = 0;
  squares = 0;
  oldWeight = 0;
  oldSamples = 0;
  oldSquares = 0;
  /** The function whose cost it is, or is a part of. */
  fn = NONE;

  get isEmpty() {
    return this.samples === 0 && this.oldSamples === 0 && this.weight === 0;
  }
}

/** The cost of each node within a selection, as running sums, so that any range is a subtraction. */
export class Costs {
  constructor(profile, selection) {
    this.profile = profile;
    this.unit = profile.run.events[selection.event].unit;
    this.oldUnit = profile.runs[0].events[selection.event].unit;
    this.comparison = profile.comparisons[selection.event];
    this.now = runningSums(profile, profile.run, selection);
    this.old = profile.isDifference ? runningSums(profile, profile.runs[0], selection) : null;
    this.whole = this.totalOf(ROOT);
    // What one unit of weight counts for when the runs are compared.
    const wholes = [this.whole.oldWeight, this.whole.weight];
    [this.oldScale, this.scale] = wholes.map(
      (own) => 1 / ((this.comparison?.isAbsolute ? Math.max(...wholes) : own) || 1),
    );
    this.oldPart = this.old && selection.widths !== "new" ? this.oldScale : 0;
    this.part = this.old && selection.widths === "old" ? 0 : this.scale;
    /** By function. Self goes to the physical one. */
    this.self = ofFunctions(this.selfBy(profile.functionCount, (node) => profile.physicalAt(node)));
    this.total = this.totalByFunction((node) => profile.functionAt(node));
    this.verdicts = profile.isDifference ? new Verdicts(this) : null;
  }

  /** Adds the own cost of the nodes from `first` up to `end`. */
  add(cost, first, end) {
    cost.weight += this.now.weight[end] - this.now.weight[first];
    cost.samples += this.now.samples[end] - this.now.samples[first];
    if (this.old) {
      cost.squares += this.now.squares[end] - this.now.squares[first];
      cost.oldSquares += this.old.squares[end] - this.old.squares[first];
      cost.oldWeight += this.old.weight[end] - this.old.weight[first];
      cost.oldSamples += this.old.samples[end] - this.old.samples[first];
    }
    return cost;
  }

  hasSamples(first, end) {
    return (
      this.now.samples[end] > this.now.samples[first] ||
      this.now.weight[end] > this.now.weight[first] ||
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

  /**
   * The same with all that they call. A stack counts once for a key, however often it has it.
   * `nodes`, in ascending order, are the only ones to look at.
   */
  totalBy(keyCount, keyOf, nodes = this.profile.frames) {
    const { end } = this.profile;
    const sums = new Array(keyCount);
    const countedUpTo = new Int32Array(keyCount);
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      const key = keyOf(node);
      if (key !== NONE && node >= countedUpTo[key] && this.hasSamples(node, end[node])) {
        sums[key] = this.add(sums[key] ?? new Cost(), node, end[node]);
        countedUpTo[key] = end[node];
      }
    }
    return sums;
  }

  totalByFunction(functionOf, nodes) {
    return ofFunctions(this.totalBy(this.profile.functionCount, functionOf, nodes));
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
    return this.comparison.isAbsolute
      ? signed(cost.weight - cost.oldWeight, (weight) => amount(weight, this.unit))
      : signed(Math.round(1e4 * this.change(cost)) / 1e4, percent);
  }

  /** The change against the greater of the two costs: -1 for vanished code, and 1 for new. */
  growth(cost) {
    const greater = Math.max(cost.weight * this.scale, cost.oldWeight * this.oldScale);
    return greater === 0 ? 0 : this.change(cost) / greater;
  }

  isBeyondNoise(cost) {
    return this.verdicts.isReal(cost) === true;
  }
}

function ofFunctions(sums) {
  sums.forEach((cost, fn) => {
    cost.fn = fn;
  });
  return sums;
}

function runningSums(profile, run, selection) {
  const { node, samples, squares } = run.cells;
  const zeros = () => new Float64Array(profile.size + 1);
  const sums = {
    weight: zeros(),
    samples: zeros(),
    squares: profile.isDifference ? zeros() : null,
  };
  const add = (cell, weight) => {
    sums.weight[node[cell] + 1] += weight;
    sums.samples[node[cell] + 1] += samples[cell];
    if (sums.squares) {
      sums.squares[node[cell] + 1] += squares[cell];
    }
  };
  for (const group of selection.groupsOf(run)) {
    selection.visitCells(run, group, add);
  }
  Object.values(sums).filter(Boolean).forEach(accumulated);
  return sums;
}
