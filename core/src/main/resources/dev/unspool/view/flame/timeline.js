import { Activity } from "./activity.js";
import { Axis } from "./axis.js";
import { Chart, GUTTER, HEAD } from "./chart.js";
import { byId, freshContext, isModified } from "./dom.js";
import { clamp, moment } from "./format.js";
import { LANE, lanesOf, layOut } from "./lanes.js";
import { showBarTip, showLaneTip, showStateLegend } from "./lanetip.js";
import { parseRange } from "./selection.js";
import { hideTip } from "./tip.js";

const SHORTEST_DRAG = 3;
const NEAR_A_SAMPLE = 4;
const KEY_STEPS = 20;
const ZOOM_STEP = 3;
const WHEEL_TO_DOUBLE = 200;
const SETTLING_MILLISECONDS = 150;

/** Of the browser's window, until the user drags the timeline's corner. */
const LANES_ROOM = 0.3;

/** The activity over time, and below it a lane for each thread or process. It selects the range. */
export class Timeline {
  #canvas = byId("timeline");
  #scroller = byId("lane-scroller");
  #field = null;
  #lanes = [];
  #rows = [];
  #bars = null;
  #cursor = null;
  #drag = null;
  #isDue = false;
  #settling = 0;

  constructor(profile, view) {
    Object.assign(this, { profile, view, run: profile.run, axis: new Axis(profile.run.spanNanos) });
    byId("time").hidden = this.run.spanNanos === 0;
    if (byId("time").hidden) {
      return;
    }
    this.activity = new Activity(profile);
    showStateLegend(this.run);
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => {
      this.#drag = event.button === 0 ? { x: event.offsetX, range: null } : null;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointerleave", () => this.#point(null));
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.#press(event));
    canvas.addEventListener("blur", () => this.#point(null));
    this.#scroller.addEventListener("scroll", () => this.#redraw());
    byId("lanes").onchange = ({ target }) => view.adjust({ lanes: target.value });
    byId("zoom-in").onclick = () => this.#zoomIn();
    byId("zoom-out").onclick = () => this.#zoomOut();
    byId("clear-range").onclick = () => view.go({ range: "" });
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
  }

  show(selection, palette) {
    if (byId("time").hidden) {
      return;
    }
    const { view, axis } = this;
    Object.assign(this, { selection, palette });
    this.activity.choose(selection);
    this.#bars = null;
    axis.showWindow(...(parseRange(view.window) ?? [0, axis.span]));
    byId("lanes").value = ["process", "none"].includes(view.lanes) ? view.lanes : "";
    const field = byId("lanes").value || "thread";
    if (field !== this.#field) {
      this.#field = field;
      this.#lanes = field === "none" ? [] : lanesOf(this.run, field);
      const room = Math.min(this.#lanes.length * LANE, LANES_ROOM * innerHeight);
      this.#scroller.style.height = `${HEAD + Math.ceil(room) + 2}px`;
    }
    byId("states").hidden = field === "none";
    byId("clear-range").hidden = !selection.range;
    byId("clear-range").textContent = `${view.range.replace(",", " – ")} s`;
    this.#draw();
  }

  #redraw() {
    if (!this.#isDue) {
      this.#isDue = true;
      requestAnimationFrame(() => {
        this.#isDue = false;
        this.#draw();
      });
    }
  }

  #draw() {
    const { axis, view } = this;
    const [width, height] = [this.#canvas.clientWidth, this.#scroller.clientHeight];
    Object.assign(axis, { left: GUTTER, width: Math.max(1, width - GUTTER) });
    const isKept = (lane) => lane.id === view[lane.field];
    this.#rows = layOut(this.#lanes, axis, height - HEAD - 2, isKept);
    const last = this.#rows.at(-1);
    const extent = HEAD + (last ? Math.floor(last.top + last.height) : 0);
    byId("lane-extent").style.height = `${Math.max(height, extent)}px`;
    this.#canvas.style.height = `${height}px`;

    const chart = new Chart(freshContext(this.#canvas, width, height), this);
    const shift = HEAD - this.#scroller.scrollTop;
    const inSight = this.#rows.filter(
      ({ top }) => top + shift > HEAD - LANE && top + shift < height,
    );
    chart.grid(height);
    chart.lanes(inSight, shift, this.#cursor);
    const key = [axis.from, axis.to, axis.width].join();
    if (this.#bars?.key !== key) {
      this.#bars = { key, ...this.activity.bars(axis) };
    }
    chart.head(this.#bars);
    const range = this.#drag?.range ?? this.selection.range;
    if (range) {
      chart.range(range, height);
    }
  }

  /** A range as the address has it: in seconds, with the digits that a pixel is worth. */
  #textOf([from, to], grain = 10 ** Math.floor(Math.log10(this.axis.nanosPerPixel))) {
    const step = Math.max(grain, this.run.tickNanos);
    const first = Math.round(from / step);
    return [first, Math.max(first + 1, Math.round(to / step))]
      .map((steps) => moment(steps * step, step))
      .join(",");
  }

  /** The lane at a point. Among thin ones, that which is nearest and lasts through that moment. */
  #laneAt({ offsetX, offsetY }) {
    const y = offsetY - HEAD + this.#scroller.scrollTop;
    const distance = ({ top, height }) => Math.max(0, top - y, y - top - height + 1e-6);
    const lasts = ({ lane }) =>
      offsetX >= this.axis.xOf(lane.start) - 1 && offsetX <= this.axis.xOf(lane.end) + 1;
    const near = this.#rows.filter((row) => distance(row) < 2);
    near.sort((a, b) => distance(a) - distance(b));
    const under = near[0] && distance(near[0]) === 0 ? near[0] : null;
    const row = under?.height > 3 ? under : (near.find(lasts) ?? under);
    return offsetY >= HEAD && row ? row.lane : null;
  }

  /** The lane's sample or wait at a point, where single ones show. */
  #cellAt(lane, x) {
    const { start, length } = this.run.cells;
    const [time, reach] = [this.axis.timeAt(x), NEAR_A_SAMPLE * this.axis.nanosPerPixel];
    const distance = (cell) => Math.max(0, start[cell] - time, time - start[cell] - length[cell]);
    const cells =
      x >= GUTTER && Chart.showsSamples(this)
        ? lane.cellsIn(this.selection.event, time - reach, time + reach)
        : [];
    return cells.sort((a, b) => distance(a) - distance(b))[0] ?? null;
  }

  #move(event) {
    const drag = this.#drag;
    if (drag && (drag.range || Math.abs(event.offsetX - drag.x) >= SHORTEST_DRAG)) {
      drag.range = [drag.x, event.offsetX].sort((a, b) => a - b).map((x) => this.axis.timeAt(x));
      this.#point(null);
    } else {
      const lane = this.#laneAt(event);
      this.#point(lane, lane && this.#cellAt(lane, event.offsetX), event.clientX, event.clientY);
      this.#canvas.style.cursor = lane ? "pointer" : "";
      if (event.offsetY < HEAD && event.offsetX >= GUTTER) {
        showBarTip(this, this.#bars, this.axis.timeAt(event.offsetX), event.clientX, event.clientY);
      }
    }
  }

  #release(event) {
    const drag = this.#drag;
    this.#move(event);
    this.#drag = null;
    const lane = this.#cursor;
    const cell = lane && this.#cellAt(lane, event.offsetX);
    if (drag?.range) {
      this.view.go({ range: drag.range[0] < drag.range[1] ? this.#textOf(drag.range) : "" });
    } else if (drag && cell !== null) {
      const { start, length } = this.run.cells;
      const range = this.#textOf([start[cell], start[cell] + length[cell]], this.run.tickNanos);
      this.view.go({ process: "", thread: "", [lane.field]: lane.id, range, zoom: "" });
    } else if (drag && lane) {
      this.#choose(lane);
    } else if (drag) {
      this.view.go({ range: "" });
    }
  }

  #choose({ field, id }) {
    this.view.go({ process: "", thread: "", [field]: this.view[field] === id ? "" : id });
  }

  #point(lane, cell, x, y) {
    if (lane !== this.#cursor || this.#drag) {
      this.#cursor = lane;
      this.#redraw();
    }
    if (lane) {
      showLaneTip(this, lane, cell, x, y);
    } else {
      hideTip();
    }
  }

  /** The lanes scroll as usual, but the wheel zooms above them, or with Ctrl as a pinch sends it. */
  #wheel(event) {
    const { axis } = this;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 2 * LANE;
    const isSideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    const lane = this.#laneAt(event);
    this.#point(null);
    if (isSideways) {
      axis.pan((event.deltaX || event.deltaY) * unit * axis.nanosPerPixel);
    } else if (event.ctrlKey || event.metaKey || event.offsetY < HEAD) {
      axis.zoom(2 ** ((event.deltaY * unit) / WHEEL_TO_DOUBLE), axis.timeAt(event.offsetX));
    } else {
      return;
    }
    event.preventDefault();
    this.#redraw();
    this.#keepInPlace(lane);
    // Browsers limit how often a page may change its address.
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.view.adjust(this.#window()), SETTLING_MILLISECONDS);
  }

  /** Other lanes come and go with the window, and would push this one from under the pointer. */
  #keepInPlace(lane) {
    const topOf = () => this.#rows.find((row) => row.lane === lane)?.top;
    const before = topOf();
    requestAnimationFrame(() => {
      this.#scroller.scrollTop += topOf() - before || 0;
    });
  }

  #window() {
    const { from, to, isWhole } = this.axis;
    return { window: isWhole ? "" : this.#textOf([from, to]) };
  }

  /** To the selected range, unless that fills the window already. */
  #zoomIn() {
    const { axis } = this;
    const [from, to] = this.selection.range ?? [axis.from, axis.to];
    const margin = (to - from) / KEY_STEPS;
    if (to - from < 0.8 * axis.length) {
      axis.showWindow(from - margin, to + margin);
    } else {
      axis.zoom(1 / ZOOM_STEP, (axis.from + axis.to) / 2);
    }
    this.view.go(this.#window());
  }

  #zoomOut() {
    this.axis.zoom(ZOOM_STEP, (this.axis.from + this.axis.to) / 2);
    this.view.go(this.#window());
  }

  #press(event) {
    const action = {
      ArrowLeft: () => this.#moveRange(-1, event.shiftKey),
      ArrowRight: () => this.#moveRange(1, event.shiftKey),
      ArrowUp: () => this.#moveCursor(-1),
      ArrowDown: () => this.#moveCursor(1),
      Enter: () => this.#cursor && this.#choose(this.#cursor),
      "+": () => this.#zoomIn(),
      "=": () => this.#zoomIn(),
      "-": () => this.#zoomOut(),
    }[event.key];
    if (action && !isModified(event)) {
      action();
      event.preventDefault();
    }
  }

  /** The window follows it. */
  #moveRange(direction, isOnlyItsEnd) {
    const { axis } = this;
    const step = Math.max(this.run.tickNanos, axis.length / KEY_STEPS);
    let range = [axis.from, axis.from + step];
    if (this.selection.range) {
      const [from, to] = this.selection.range;
      const least = isOnlyItsEnd ? Math.min(0, from + step - to) : -from;
      const move = clamp(direction * step, least, axis.span - to);
      range = [isOnlyItsEnd ? from : from + move, to + move];
      const edge = direction > 0 || isOnlyItsEnd ? range[1] : range[0];
      axis.pan(Math.max(0, edge - axis.to) + Math.min(0, edge - axis.from));
    }
    this.view.go({ range: this.#textOf(range), ...this.#window() }, "moving the range");
  }

  #moveCursor(step) {
    const rows = this.#rows;
    const at = rows.findIndex(({ lane }) => lane === this.#cursor) + step;
    const row = rows[clamp(at, 0, rows.length - 1)];
    if (row) {
      const scroller = this.#scroller;
      const lowest = row.top + row.height + HEAD - scroller.clientHeight;
      scroller.scrollTop = clamp(scroller.scrollTop, lowest, row.top);
      const { left, top } = this.#canvas.getBoundingClientRect();
      const y = top + HEAD + row.top - scroller.scrollTop + row.height / 2;
      this.#point(row.lane, null, left + GUTTER, y);
    }
  }
}
