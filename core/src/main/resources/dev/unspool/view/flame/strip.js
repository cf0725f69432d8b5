import { byId, freshContext } from "./dom.js";
import { moment } from "./format.js";

const AXIS = 15;
const NARROWEST_BAR = 4;
const TICK_SPACING = 90;
const SHORTEST_DRAG = 3;
const KEY_STEPS = 20;

/** With fewer samples to a bar, the strip would show their rhythm and not the program's. */
const SAMPLES_TO_A_BAR = 6;

/** The kinds of code as they are stacked in a bar, from the bottom. */
const LAYERS = ["user", "jit", "kernel"];

/** The activity over time, on which a range of slots is selected. */
export class Strip {
  #canvas = byId("strip");
  #layers = [];
  #samples = 0;
  #slots = null;
  #dragStart = null;

  constructor(profile, view) {
    this.profile = profile;
    this.view = view;
    this.slotNanos = profile.run.slotNanos;
    this.slotCount = profile.run.cells.slot.reduce((most, slot) => Math.max(most, slot), 0) + 1;
    const canvas = this.#canvas;
    canvas.hidden = this.slotCount === 1;
    canvas.addEventListener("pointerdown", (event) => {
      this.#dragStart = event.offsetX;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event.offsetX));
    canvas.addEventListener("pointerup", (event) => {
      this.#drag(event.offsetX);
      this.#dragStart = null;
      this.#select(this.#slots);
    });
    canvas.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  /** The first slot of the view's range and the one after its last. Null for all of the time. */
  get range() {
    const [from, to] = this.view.range
      .split(",")
      .map((text) => Math.round((1e9 * text) / this.slotNanos));
    return !this.#canvas.hidden && from < to ? [from, to] : null;
  }

  get rangeText() {
    return `${this.#seconds(this.range).join(" – ")} s`;
  }

  show(selection, palette) {
    const { cells } = this.profile.run;
    const isChosen = selection.lanesOf(this.profile.run);
    const layerOf = this.profile.binaries.map(({ kind }) => Math.max(0, LAYERS.indexOf(kind)));
    this.#layers = LAYERS.map(() => new Float64Array(this.slotCount));
    this.#samples = 0;
    for (let cell = 0; cell < cells.node.length; cell++) {
      if (isChosen[cells.lane[cell]]) {
        const binary = this.profile.functions.binary[this.profile.functionAt(cells.node[cell])];
        this.#layers[layerOf[binary]][cells.slot[cell]] += cells.weight[cell];
        this.#samples += cells.samples[cell];
      }
    }
    this.palette = palette;
    this.#slots = selection.slots;
    this.#draw();
  }

  #seconds(slots) {
    return slots.map((slot) => moment(slot * this.slotNanos, this.slotNanos));
  }

  #select(slots) {
    this.view.go({ range: slots ? this.#seconds(slots).join(",") : "" });
  }

  #drag(x) {
    if (this.#dragStart !== null) {
      const slotAt = (at) =>
        Math.min(1, Math.max(0, at / this.#canvas.clientWidth)) * this.slotCount;
      const [from, to] = [Math.min(x, this.#dragStart), Math.max(x, this.#dragStart)].map(slotAt);
      const isClick = Math.abs(x - this.#dragStart) < SHORTEST_DRAG || from === to;
      this.#slots = isClick ? null : [Math.floor(from), Math.ceil(to)];
      this.#draw();
    }
  }

  #press(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (direction && !event.altKey) {
      const step = Math.ceil(this.slotCount / KEY_STEPS);
      const [from, to] = this.#slots ?? [0, 0];
      const move = Math.min(
        this.slotCount - to,
        Math.max(event.shiftKey ? from + 1 - to : -from, direction * step),
      );
      this.#select(this.#slots ? [event.shiftKey ? from : from + move, to + move] : [0, step]);
      event.preventDefault();
    }
  }

  #draw() {
    if (this.#canvas.hidden) {
      return;
    }
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const context = freshContext(this.#canvas, width, height);
    const scale = width / this.slotCount;
    const floor = height - AXIS;
    this.#drawBars(context, scale, floor);
    this.#drawAxis(context, scale, floor);
    if (this.#slots) {
      const [left, right] = this.#slots.map((slot) => Math.round(slot * scale));
      context.globalAlpha = 0.72;
      context.fillStyle = this.palette.colour("page");
      context.fillRect(0, 0, left, floor);
      context.fillRect(right, 0, width - right, floor);
      context.globalAlpha = 1;
      context.strokeStyle = this.palette.colour("text");
      context.beginPath();
      context.roundRect(left + 0.5, 0.5, Math.max(1, right - left - 1), floor, 3);
      context.stroke();
    }
  }

  #drawBars(context, scale, floor) {
    const busy = this.#layers[0].filter((_, slot) => this.#layers.some((layer) => layer[slot] > 0));
    const forSamples = (SAMPLES_TO_A_BAR * busy.length) / (this.#samples || 1);
    const slotsToABar = Math.ceil(
      Math.max(NARROWEST_BAR / scale, Math.min(forSamples, this.slotCount / 40)),
    );
    const bars = [];
    for (let slot = 0; slot < this.slotCount; slot += slotsToABar) {
      bars.push(this.#layers.map((layer) => sum(layer.subarray(slot, slot + slotsToABar))));
    }
    const rise = (floor - 3) / Math.max(1, ...bars.map(sum));
    bars.forEach((parts, bar) => {
      const [left, right] = [bar, bar + 1].map((at) => Math.round(at * slotsToABar * scale));
      let top = floor;
      parts.forEach((part, layer) => {
        top -= part * rise;
        context.fillStyle = this.palette.colour(LAYERS[layer]);
        context.fillRect(left, top, right - left - 1, part * rise);
      });
    });
  }

  #drawAxis(context, scale, floor) {
    const least = (TICK_SPACING / scale) * this.slotNanos;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
    context.font = `10.5px ${this.palette.fontFamily}`;
    context.fillStyle = this.palette.colour("line");
    context.fillRect(0, floor, this.slotCount * scale, 1);
    context.fillStyle = this.palette.colour("faint");
    for (let time = 0; time + least / 2 < this.slotCount * this.slotNanos; time += step) {
      const x = Math.round((time / this.slotNanos) * scale);
      context.fillRect(x, floor, 1, 4);
      context.fillText(`${time === 0 ? 0 : moment(time, step)} s`, x + 4, floor + 13);
    }
  }
}

function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}
