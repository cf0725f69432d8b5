import { clamp } from "./format.js";

/** In the order in which they count for a process: it runs if any of its threads does. */
export const STATES = ["running", "runnable", "blocked", "not running"];

/** What a share of a stretch is a number of. */
const WHOLE_SHARE = 1000;

/** The time that one or more threads spend in each state, as sums from their start. */
export class Track {
  /** `stretches` are the numbers of some in the columns of `states`. They may overlap. */
  constructor(states, stretches) {
    const edgeTime = (edge) => (edge < 0 ? states.end[~edge] : states.start[edge]);
    const edges = stretches.flatMap((at) => [at, ~at]).sort((a, b) => edgeTime(a) - edgeTime(b));
    const columns = STATES.map((name) => states[name]);
    const open = STATES.map(() => 0);
    this.times = Float64Array.from(edges, edgeTime);
    this.sums = STATES.map(() => new Float64Array(edges.length));
    for (let i = 0; i + 1 < edges.length; i++) {
      const edge = edges[i];
      let left = WHOLE_SHARE;
      for (let state = 0; state < STATES.length; state++) {
        open[state] += edge < 0 ? -columns[state][~edge] : columns[state][edge];
        const share = Math.min(left, open[state]);
        left -= share;
        this.sums[state][i + 1] =
          this.sums[state][i] + ((this.times[i + 1] - this.times[i]) * share) / WHOLE_SHARE;
      }
    }
  }

  /** Writes into `sums` the nanoseconds in each state before `time`. */
  upTo(time, sums = []) {
    const { times } = this;
    let [low, high] = [0, times.length - 1];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (times[middle] <= time) {
        low = middle;
      } else {
        high = middle;
      }
    }
    const part = clamp((time - times[low]) / (times[high] - times[low]) || 0, 0, 1);
    for (let state = 0; state < STATES.length; state++) {
      const of = this.sums[state];
      sums[state] = high < 0 ? 0 : of[low] + (of[high] - of[low]) * part;
    }
    return sums;
  }

  between(from, to) {
    const before = this.upTo(from);
    return this.upTo(to).map((sum, state) => sum - before[state]);
  }
}
