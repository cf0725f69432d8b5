const NARROWEST_BAR = 4;
const FEWEST_BARS = 40;
const GAPS_TO_LOOK_AT = 1000;

/** With fewer samples to a bar, the bars would show the samples' rhythm and not the program's. */
const SAMPLES_TO_A_BAR = 6;

/** The kinds of code as they are stacked in a bar, from the bottom. */
export const LAYERS = ["user", "jit", "kernel"];

/** The weight of the chosen event and tasks over time, as bars. */
export class Activity {
  #layerOfNode;

  constructor(profile) {
    this.run = profile.run;
    this.#layerOfNode = new Uint8Array(profile.size).map((_, node) =>
      Math.max(0, LAYERS.indexOf(profile.kindOf(profile.functionAt(node)))),
    );
  }

  choose(selection) {
    const { start, length, samples, weight } = this.run.cells;
    // Nobody knows when the time was spent that was not sampled, and has no end of a stack.
    this.groups = selection.groupsOf(this.run).filter(({ end }) => end);
    const isTime = this.run.events[selection.event].unit === "nanoseconds";
    const gaps = [];
    const every = Math.ceil(start.length / GAPS_TO_LOOK_AT);
    for (const { first, last, event, end } of this.run.groups) {
      const from = event === selection.event && end ? Math.ceil((first + 1) / every) * every : last;
      for (let cell = from; cell < last; cell += every) {
        const isTick = isTime && length[cell] <= this.run.tickNanos;
        gaps.push((isTick ? weight[cell] : start[cell] - start[cell - 1]) / (samples[cell] || 1));
      }
    }
    /** The usual time from one sample of a busy thread to its next. */
    this.gap = Math.max(0, gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? this.run.spanNanos);
  }

  /** Each bar lasts `step`, has its weight in each layer, and the first begins at `from`. */
  bars(axis) {
    const { start, length, weight, node } = this.run.cells;
    const forSamples = Math.min(SAMPLES_TO_A_BAR * this.gap, axis.length / FEWEST_BARS);
    const least = Math.max(NARROWEST_BAR * axis.nanosPerPixel, forSamples);
    const fitsSamples = !this.run.isMerged && this.gap < least;
    const grain = Math.max(this.run.tickNanos, fitsSamples ? this.gap : 0);
    const step = Math.ceil(least / grain) * grain;
    const from = Math.floor(axis.from / step) * step;
    const count = Math.ceil((axis.to - from) / step);
    const layers = LAYERS.map(() => new Float64Array(count));
    for (const { first, last } of this.groups) {
      for (let cell = first; cell < last; cell++) {
        const begin = (start[cell] - from) / step;
        const end = begin + length[cell] / step;
        if (end >= 0 && begin < count) {
          spread(layers[this.#layerOfNode[node[cell]]], begin, end, weight[cell]);
        }
      }
    }
    return { from, step, count, layers };
  }
}

function spread(bars, begin, end, weight) {
  if (begin === end) {
    bars[Math.floor(begin)] += weight;
    return;
  }
  for (let bar = Math.max(0, Math.floor(begin)); bar < Math.min(end, bars.length); bar++) {
    bars[bar] += (weight * (Math.min(end, bar + 1) - Math.max(begin, bar))) / (end - begin);
  }
}
