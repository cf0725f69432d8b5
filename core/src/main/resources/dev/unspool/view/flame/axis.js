import { clamp, moment } from "./format.js";

const TICK_SPACING = 90;

/** The times of the page are in microseconds, so there is nothing to see in less. */
const SHORTEST_WINDOW = 50_000;

/** The window of time that the timeline shows, in nanoseconds, and where that is on its canvas. */
export class Axis {
  from = 0;
  left = 0;
  width = 1;

  constructor(span) {
    this.span = span;
    this.to = span;
  }

  get length() {
    return this.to - this.from;
  }

  get isWhole() {
    return this.length >= this.span;
  }

  get nanosPerPixel() {
    return this.length / this.width;
  }

  xOf(time) {
    return this.left + (time - this.from) / this.nanosPerPixel;
  }

  timeAt(x) {
    return this.from + clamp(x - this.left, 0, this.width) * this.nanosPerPixel;
  }

  /** As near to that as the recording allows. */
  showWindow(from, to) {
    const length = Math.min(this.span, Math.max(SHORTEST_WINDOW, to - from));
    this.from = clamp((from + to - length) / 2, 0, this.span - length);
    this.to = this.from + length;
  }

  /** `time` stays where it is. A factor below 1 zooms in. */
  zoom(factor, time) {
    const scale = Math.max(factor, SHORTEST_WINDOW / this.length);
    this.showWindow(time - (time - this.from) * scale, time + (this.to - time) * scale);
  }

  pan(nanos) {
    this.showWindow(this.from + nanos, this.to + nanos);
  }

  /** Round moments, each with its text. */
  get ticks() {
    const step = roundStep(TICK_SPACING * this.nanosPerPixel);
    const ticks = [];
    for (let time = Math.ceil(this.from / step) * step; time < this.to; time += step) {
      ticks.push({ x: Math.round(this.xOf(time)), text: `${time ? moment(time, step) : 0} s` });
    }
    return ticks;
  }
}

/** The first of 1, 2, 5, 10, 20 and so on that is no less. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}
