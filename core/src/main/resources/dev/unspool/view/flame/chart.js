import { LAYERS } from "./activity.js";
import { amount, clamp, grouped } from "./format.js";
import { STATES } from "./track.js";

/** The width of the lanes' names. */
export const GUTTER = 150;

/** The height of the bars and of the axis below them. */
export const HEAD = 58;

const FLOOR = HEAD - 18;
const LOWEST_NAMED = 11;
const LOWEST_STACKED = 6;
const COMMAND_TAIL = 50;
const SAMPLE_SPACING = 4;
const SHARE_STEPS = 12;
const DIMMED = 0.3;
const COLOURS = STATES.map((state) => state.replace(" ", "-"));

/** Paints one frame of the timeline. */
export class Chart {
  constructor(context, { axis, palette, profile, selection, activity }) {
    Object.assign(this, { context, axis, palette, profile, selection, activity });
    this.right = axis.left + axis.width;
    context.font = `11px ${palette.fontFamily}`;
  }

  /** Whether samples are far enough apart to be told apart. */
  static showsSamples({ activity, axis, profile }) {
    return !profile.run.isMerged && activity.gap >= SAMPLE_SPACING * axis.nanosPerPixel;
  }

  grid(height) {
    for (const { x } of this.axis.ticks) {
      this.#fill("sunken", x, HEAD, 1, height - HEAD);
    }
  }

  /** `shift` takes a row's top to the canvas. Those too thin for names are counted instead. */
  lanes(rows, shift, cursor) {
    let crowd = [];
    rows.forEach((row, at) => {
      this.#lane(row.lane, row.top + shift, row.height, row.lane === cursor);
      crowd = row.height < LOWEST_NAMED ? crowd : [];
      crowd.push(...(row.height < LOWEST_NAMED ? [row] : []));
      const height = crowd.length * row.height;
      if (height >= LOWEST_NAMED && rows[at + 1]?.height !== row.height) {
        this.#write(
          "faint",
          `${grouped(crowd.length)} brief ones`,
          2,
          crowd[0].top + shift + height / 2 + 3.5,
        );
      }
    });
  }

  #lane(lane, y, height, isPointedAt) {
    const { context, selection } = this;
    const isNamed = height >= LOWEST_NAMED;
    const gap = isNamed ? 1.5 : height > 2 ? 0.4 : 0;
    const [top, thickness] = [y + Math.floor(gap), Math.max(1, height - 2 * gap)];
    if (isPointedAt) {
      this.#fill("chosen", 0, y, this.right, Math.max(1, height));
    }
    context.globalAlpha = lane.tasks.some((task) => selection.hasTask(task)) ? 1 : DIMMED;
    this.#states(lane, top, thickness);
    if (lane.stretches.length === 0 || (isNamed && Chart.showsSamples(this))) {
      this.#samples(lane, top, thickness);
    }
    if (isNamed) {
      this.#name(lane, y + height / 2 + 3.5);
    }
    context.globalAlpha = 1;
  }

  head(bars) {
    const { context, axis } = this;
    context.clearRect(0, 0, this.right + 1, HEAD);
    const heights = Array.from({ length: bars.count }, (_, bar) =>
      bars.layers.reduce((sum, layer) => sum + layer[bar], 0),
    );
    const rise = (FLOOR - 5) / Math.max(1, ...heights);
    heights.forEach((_, bar) => {
      const [left, right] = [bar, bar + 1].map((at) => this.#x(bars.from + at * bars.step));
      let top = FLOOR;
      bars.layers.forEach((layer, number) => {
        top -= layer[bar] * rise;
        this.#fill(LAYERS[number], left, top, Math.max(0, right - left - 1), layer[bar] * rise);
      });
    });
    this.#fill("line", axis.left, FLOOR, axis.width, 1);
    for (const { x, text } of axis.ticks) {
      this.#fill("faint", x, FLOOR, 1, 4);
      if (x + 4 + context.measureText(text).width < this.right) {
        this.#write("faint", text, x + 4, FLOOR + 13);
      }
    }
    if (!axis.isWhole) {
      const scale = axis.width / axis.span;
      this.#fill("line", axis.left, 0, axis.width, 2);
      this.#fill("accent", axis.left + axis.from * scale, 0, Math.max(3, axis.length * scale), 2);
    }
  }

  range([from, to], height) {
    const { context, axis } = this;
    const [left, right] = [this.#x(from), this.#x(to)];
    context.globalAlpha = 0.62;
    for (const [top, bottom] of [
      [3, FLOOR],
      [HEAD, height],
    ]) {
      this.#fill("page", axis.left, top, left - axis.left, bottom - top);
      this.#fill("page", right, top, this.right - right, bottom - top);
    }
    context.globalAlpha = 1;
    for (const time of [from, to].filter((edge) => edge >= axis.from && edge <= axis.to)) {
      this.#fill("text", Math.min(this.#x(time), this.right - 1), 3, 1, height);
    }
  }

  /** A column of pixels has each state in proportion, so a thread that often switches is a blend. */
  #states(lane, top, height) {
    const { axis } = this;
    const first = Math.max(axis.left, Math.floor(axis.xOf(lane.start)));
    const last = Math.min(this.right, Math.ceil(axis.xOf(lane.end)));
    const scale = SHARE_STEPS / Math.min(axis.nanosPerPixel, lane.end - lane.start);
    let [before, after] = [lane.track.upTo(axis.timeAt(first)), []];
    let [since, levels, next] = [first, STATES.map(() => 0), []];
    for (let x = first; x <= last; x++) {
      lane.track.upTo(axis.timeAt(x + 1), after);
      let isNew = x === last;
      for (let state = 0, sum = 0; state < STATES.length; state++) {
        sum += (after[state] - before[state]) * scale;
        next[state] = Math.ceil(sum - 0.01); // up, so that a moment of work in a long wait shows
        isNew ||= next[state] !== levels[state];
      }
      if (isNew) {
        this.#column(levels, since, top, x - since, height);
        [since, levels, next] = [x, next, levels];
      }
      [before, after] = [after, before];
    }
  }

  /** `levels` are the sums of the states' shares. Where they cannot be stacked, they are mixed. */
  #column(levels, x, top, width, height) {
    const { context } = this;
    const alpha = context.globalAlpha;
    for (let state = STATES.length - 1; state >= 0; state--) {
      const [low, high] = [(levels[state - 1] ?? 0) / SHARE_STEPS, levels[state] / SHARE_STEPS];
      if (high > low && height < LOWEST_STACKED) {
        context.globalAlpha = alpha * Math.sqrt(high);
        this.#fill(COLOURS[state], x, top, width, height);
      } else if (high > low) {
        this.#fill(COLOURS[state], x, top + height * (1 - high), width, height * (high - low));
      }
    }
    context.globalAlpha = alpha;
  }

  #samples(lane, top, height) {
    const { axis, profile } = this;
    const { start, length, node } = profile.run.cells;
    let previous = null;
    for (const cell of lane.cellsIn(this.selection.event, axis.from, axis.to)) {
      const [left, right] = [this.#x(start[cell]), this.#x(start[cell] + length[cell])];
      if (left !== previous || right > left + 1) {
        const colour = `${profile.kindOf(profile.functionAt(node[cell]))}-sample`;
        if (right > left + 2) {
          this.#fill(colour, left, top + height - 2, right - left - 1, 2);
        } else {
          this.#fill(colour, left - 1, top, 2, height);
        }
      }
      previous = left;
    }
  }

  /** The time that it lasts stands beside its bar, if there is room. */
  #name(lane, baseline) {
    const { context, axis } = this;
    const widthOf = (text) => context.measureText(text).width;
    const numberWidth = Math.min(GUTTER / 2, widthOf(lane.number));
    let name = lane.name;
    for (let kept = 24; widthOf(name) > GUTTER - 18 - numberWidth && kept > 1; kept--) {
      name = `${lane.name.slice(0, kept)}…`;
    }
    this.#write("text", name, 2, baseline);
    this.#write("faint", lane.number, GUTTER - 10 - numberWidth, baseline, GUTTER / 2);
    const [start, end] = [lane.start, lane.end].map((time) => this.#x(time));
    const lasts = amount(lane.end - lane.start, "nanoseconds");
    const room = Math.max(start - axis.left, this.right - end) - 6;
    const command =
      lane.command.length > COMMAND_TAIL ? `…${lane.command.slice(-COMMAND_TAIL)}` : lane.command;
    const text = [`${lasts}  ${command}`.trim(), lasts].find((one) => widthOf(one) <= room);
    if (text && lane.end > lane.start) {
      const fitsRight = end + 6 + widthOf(text) <= this.right;
      this.#write("faint", text, fitsRight ? end + 6 : start - 6 - widthOf(text), baseline);
    }
  }

  #x(time) {
    return Math.round(clamp(this.axis.xOf(time), this.axis.left, this.right));
  }

  #fill(colour, x, y, width, height) {
    if (width > 0 && height > 0) {
      this.context.fillStyle = this.palette.colour(colour);
      this.context.fillRect(x, y, width, height);
    }
  }

  #write(colour, text, x, y, mostWidth) {
    this.context.fillStyle = this.palette.colour(colour);
    this.context.fillText(text, x, y, mostWidth);
  }
}
