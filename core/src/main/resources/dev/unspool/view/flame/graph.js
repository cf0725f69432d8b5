import { byId, freshContext } from "./dom.js";
import { grouped } from "./format.js";
import { Painter, ROW } from "./painter.js";
import { NONE } from "./profile.js";
import { hideTip, showBoxTip } from "./tip.js";
import { SEARCHING } from "./view.js";

const NARROWEST = 0.75;
const ZOOM_MILLISECONDS = 200;
const ROWS_AHEAD = 200;
const CALLERS_IN_SIGHT = 3;

/** The part of the canvas that a match gets at least, when the keys go to it. */
const LEGIBLE = 1 / 16;

/** The canvas. It is as tall as its window, and is drawn anew when that scrolls. */
export class Graph {
  boxes = null;
  palette = null;
  health = null;
  /** For each function, whether the search finds it. Null without a search. */
  matches = null;
  chosen = NONE;
  zoom = null;
  cursor = null;

  #canvas = byId("graph");
  #scroller = byId("scroller");
  #placed = [];
  #glide = null;
  #isDue = false;
  #revealed = null;
  #places = null;
  #place = NONE;

  constructor(view) {
    this.view = view;
    this.#canvas.addEventListener("pointermove", (event) => this.#hover(event));
    this.#canvas.addEventListener("pointerleave", () => this.#point(null));
    this.#canvas.addEventListener("click", (event) => this.#zoomTo(this.#boxUnder(event)));
    this.#canvas.addEventListener("wheel", () => this.#point(null), { passive: true });
    this.#scroller.addEventListener("scroll", () => this.redraw());
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
  }

  show(boxes) {
    const zoom = boxes.find(this.view.zoom);
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const glides = boxes === this.boxes && !isCalm;
    this.#glide = glides ? { ...this.#span(), since: null } : null;
    this.#revealed = zoom;
    Object.assign(this, { boxes, zoom, cursor: null });
    hideTip();
    byId("nothing").hidden = boxes.root.width > 0;
  }

  /** The next match is the first again. */
  forgetMatches() {
    this.#places = null;
    this.#place = NONE;
    byId("match-number").value = "";
    this.#point(null);
  }

  redraw() {
    if (!this.#isDue) {
      this.#isDue = true;
      requestAnimationFrame(() => {
        this.#isDue = false;
        this.#draw();
      });
    }
  }

  /** Gives whether the key means anything here. */
  press(key) {
    const box = this.cursor ?? this.zoom;
    const inRow = (step) => {
      const row = this.#placed
        .filter((placed) => placed.box.depth === box.depth)
        .sort((a, b) => a.x - b.x);
      return row[row.findIndex((placed) => placed.box === box) + step]?.box;
    };
    const callees = () =>
      box.depth < this.zoom.depth ? [this.zoom.path[box.depth + 1]] : this.boxes.below(box);
    const action = {
      ArrowUp: () => this.#moveTo(box.above ?? box),
      ArrowDown: () => this.#moveTo(callees()[0] ?? box),
      ArrowLeft: () => this.#moveTo(inRow(-1) ?? box),
      ArrowRight: () => this.#moveTo(inRow(1) ?? box),
      Enter: () => this.#zoomTo(box),
      Backspace: () => this.#zoomTo(this.zoom.above),
      n: () => this.#moveToMatch(1),
      N: () => this.#moveToMatch(-1),
      c: () => this.#copy(box),
    }[key];
    action?.();
    return action !== undefined;
  }

  /** The part of the root that fills the canvas just now. */
  #span() {
    const { start, width } = this.zoom;
    if (!this.#glide) {
      return { start, width };
    }
    this.#glide.since ??= performance.now();
    const time = (performance.now() - this.#glide.since) / ZOOM_MILLISECONDS;
    if (time >= 1) {
      this.#glide = null;
      return { start, width };
    }
    const left = (1 - time) ** 3;
    return {
      start: start + (this.#glide.start - start) * left,
      width: width + (this.#glide.width - width) * left,
    };
  }

  #draw() {
    const scroller = this.#scroller;
    const [width, height] = [this.#canvas.clientWidth, scroller.clientHeight];
    const top = this.#wantedTop(height);
    // The scroll bar grows as it is used: a runaway recursion has thousands of rows.
    const rows = this.#layOut(width, (2 * (top + height)) / ROW + ROWS_AHEAD);
    byId("extent").style.height = `${Math.max(height, (rows + 1) * ROW)}px`;
    this.#canvas.style.height = `${height}px`;
    if (top !== scroller.scrollTop) {
      scroller.scrollTop = top;
    }
    const painter = new Painter(freshContext(this.#canvas, width, height), this);
    const scrolled = scroller.scrollTop;
    for (const placed of this.#placed) {
      const y = placed.box.depth * ROW - scrolled;
      if (y > -2 * ROW && y < height) {
        painter.box(placed.box, placed.x, y, placed.width);
        if (placed.crowd) {
          painter.crowd(placed.box, placed.crowd.x, y + ROW, placed.crowd.width);
        }
      }
    }
    if (this.#glide) {
      this.redraw();
    }
  }

  /** A box that was zoomed to comes into sight with room for what is below it. */
  #wantedTop(height) {
    const top = this.#scroller.scrollTop;
    const box = this.#revealed;
    this.#revealed = null;
    const isInSight = !box || (box.depth * ROW >= top && box.depth * ROW < top + 0.6 * height);
    return isInSight ? top : Math.max(0, box.depth - CALLERS_IN_SIGHT) * ROW;
  }

  /** Finds the boxes that are wide enough to be seen, and gives the number of their rows. */
  #layOut(canvasWidth, mostRows) {
    const span = this.#span();
    const scale = canvasWidth / span.width;
    const clip = (start, end) => {
      const x = Math.max(0, (start - span.start) * scale);
      return { x, width: Math.min(canvasWidth, (end - span.start) * scale) - x };
    };
    const { root } = this.boxes;
    this.#placed = root.width > 0 ? [{ box: root, x: 0, width: canvasWidth }] : [];
    for (const placed of this.#placed) {
      const below = placed.box.depth < mostRows ? this.boxes.below(placed.box) : [];
      for (const box of below) {
        if (box.width * scale < NARROWEST) {
          const crowd = clip(box.start, below.at(-1).start + below.at(-1).width);
          placed.crowd = crowd.width >= NARROWEST ? crowd : null;
          break;
        }
        const { x, width } = clip(box.start, box.start + box.width);
        if (width > NARROWEST / 2) {
          this.#placed.push({ box, x, width });
        }
      }
    }
    return (this.#placed.at(-1)?.box.depth ?? 0) + 1;
  }

  #boxUnder({ offsetX, offsetY }) {
    const depth = Math.floor((offsetY + this.#scroller.scrollTop) / ROW);
    const isUnder = ({ box, x, width }) =>
      box.depth === depth && offsetX >= x && offsetX < x + width;
    return this.#placed.find(isUnder)?.box ?? null;
  }

  #hover(event) {
    this.#point(this.#boxUnder(event), event.clientX, event.clientY);
    this.#canvas.style.cursor = this.cursor ? "pointer" : "";
  }

  #point(box, x, y) {
    if (box !== this.cursor) {
      this.cursor = box;
      this.redraw();
    }
    if (box) {
      showBoxTip(this, box, x, y);
    } else {
      hideTip();
    }
  }

  #moveTo(box) {
    const scroller = this.#scroller;
    const y = box.depth * ROW;
    const extent = byId("extent");
    extent.style.height = `${Math.max(extent.offsetHeight, y + scroller.clientHeight)}px`;
    scroller.scrollTop = Math.max(Math.min(scroller.scrollTop, y), y + ROW - scroller.clientHeight);
    const bounds = this.#canvas.getBoundingClientRect();
    const x = Math.max(0, (box.start - this.zoom.start) / this.zoom.width) * bounds.width;
    this.#point(box, bounds.left + x, bounds.top + y - scroller.scrollTop + ROW / 2);
  }

  /** Without a search, the matches are the chosen function, or else those that have grown. */
  #isMatch(fn) {
    const { costs } = this.boxes;
    const hasGrown = () => costs.verdicts?.hasGrown(fn);
    return this.matches?.[fn] ?? (this.chosen === NONE ? hasGrown() : fn === this.chosen);
  }

  /** The widest comes first. */
  #moveToMatch(step) {
    this.#places ??= this.boxes.placesOf((fn) => this.#isMatch(fn));
    const count = this.#places.length;
    if (count === 0) {
      return;
    }
    this.#place = (Math.max(this.#place, step < 0 ? 0 : NONE) + step + count) % count;
    const box = this.boxes.at(this.#places[this.#place]);
    const fitting = box.path.filter(({ width }) => width * LEGIBLE <= box.width);
    if (!fitting.includes(this.zoom)) {
      this.view.go({ zoom: this.boxes.nameOf(fitting[0]) }, SEARCHING);
    }
    this.#revealed = box;
    this.#draw();
    this.#moveTo(box);
    byId("match-number").value = `${grouped(this.#place + 1)} of ${grouped(count)}`;
  }

  #zoomTo(box) {
    if (box) {
      const { profile } = this.boxes;
      const link = box.above ? profile.linkTo(profile.functionAt(box.node)) : "";
      this.view.go({ zoom: this.boxes.nameOf(box), function: link });
    }
  }

  /** The innermost function first, as debuggers print it. */
  #copy(box) {
    const { profile, isInverted } = this.boxes;
    const names = box.path.slice(1).map(({ node }) => profile.nameOf(profile.functionAt(node)));
    navigator.clipboard?.writeText((isInverted ? names : names.reverse()).join("\n"));
  }
}
