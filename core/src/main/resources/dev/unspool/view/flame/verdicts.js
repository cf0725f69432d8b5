import { noiseScore } from "./noise.js";
import { NONE } from "./profile.js";

/** The least part of its function's relative change that a box has if it keeps step with it. */
const IN_STEP = 1 / 2;

/** Which changes are beyond noise. Those of functions are judged by diff, and the rest follow. */
export class Verdicts {
  constructor(costs) {
    this.costs = costs;
    const rows = new Map(costs.comparison.rows.map((row, place) => [row.name, { ...row, place }]));
    this.rows = costs.profile.functions.name.map((name) => rows.get(name));
    this.grownPart = costs.comparison.rows.some(({ self }) => self > 0) ? "self" : "total";
  }

  /** `self` and `total` are 1 where it grew and -1 where it shrank. Undefined if it is too small. */
  ofFunction(fn) {
    return this.rows[fn];
  }

  /** In the text of diff. All that are within noise share the last. */
  placeOf(fn) {
    const row = this.rows[fn];
    return row?.self || row?.total ? row.place : this.costs.comparison.rows.length;
  }

  /** The functions whose own cost grew, or if there are none, those whose total did. */
  hasGrown(fn) {
    return this.rows[fn]?.[this.grownPart] > 0;
  }

  /**
   * Null if that was not judged. A part of a function's cost, such as a box, has changed only if
   * the function has, and the same way. Otherwise a call that the compiler has moved would be a
   * saving in one place and a regression in another. The part must then be beyond sampling noise
   * itself, or keep step with the function, whose change may be spread over many small boxes.
   */
  isReal(cost) {
    const { costs } = this;
    const { isAbsolute, threshold, hasSpread, whole } = costs.comparison;
    const isAll = (of) => of?.samples === cost.samples && of.oldSamples === cost.oldSamples;
    const standsOut = () => noiseScore(cost, costs.whole, isAbsolute) > threshold;
    const row = this.rows[cost.fn];
    if (cost.fn === NONE) {
      return isAll(costs.whole) ? isAbsolute && whole !== 0 : hasSpread ? null : standsOut();
    }
    if (!row) {
      return null;
    }
    if (isAll(costs.total[cost.fn]) || isAll(costs.self[cost.fn])) {
      return (isAll(costs.total[cost.fn]) ? row.total : row.self) !== 0;
    }
    const direction = Math.sign(costs.change(cost));
    const keepsStep =
      row.total === direction && costs.growth(cost) / costs.growth(costs.total[cost.fn]) >= IN_STEP;
    return (
      direction !== 0 && (keepsStep || ([row.self, row.total].includes(direction) && standsOut()))
    );
  }

  textOf(cost) {
    const isReal = this.isReal(cost);
    return isReal === null ? "not judged" : isReal ? "beyond noise" : "within noise";
  }

  /** "gone" or "new" if its function is, on every path. Otherwise null. */
  fateOf(cost) {
    const { samples, oldSamples } = this.costs.total[cost.fn] ?? cost;
    return samples === 0 ? "gone" : oldSamples === 0 ? "new" : null;
  }
}
