import { byId, make, swatch } from "./dom.js";

import { percent } from "./format.js";

const SHADES = 12;

/** Nobody knows in which kind of code that time was spent. */
const NOT_SAMPLED = "[not sampled]";

/** A change of half or more has the full colour. */
const FULL_GROWTH = 0.5;

/** The colours of theme.css as it stands now, for the canvases. */
export class Palette {
  #style = getComputedStyle(document.documentElement);
  #colours = new Map();

  constructor(profile) {
    this.profile = profile;
    this.fontFamily = getComputedStyle(document.body).fontFamily;
    this.hatch = this.#makeHatch();
  }

  /** For a pair, `shade` goes from 0 at the first colour to 1 at the second. */
  colour(name, shade = 0.5) {
    if (!this.#colours.has(name)) {
      const [first, second] = this.#style.getPropertyValue(`--${name}`).trim().split(" ");
      const shades = Array.from({ length: SHADES + 1 }, (_, step) =>
        second ? blend(first, second, step / SHADES) : first,
      );
      this.#colours.set(name, shades);
    }
    return this.#colours.get(name)[Math.round(shade * SHADES)];
  }

  /** The hue tells the kind of code. The shade only sets neighbours apart. */
  ofFunction(fn, isInlined) {
    const name = this.profile.kindOf(fn) + (isInlined ? "-inlined" : "");
    return this.colour(name, (Math.imul(fn, 0x9e3779b1) >>> 0) / 2 ** 32);
  }

  ofChange(costs, cost) {
    const growth = costs.growth(cost);
    return costs.isBeyondNoise(cost)
      ? this.colour(growth > 0 ? "grew" : "shrank", Math.min(1, Math.abs(growth) / FULL_GROWTH))
      : this.colour("steady");
  }

  #makeHatch() {
    const tile = make("canvas", { width: 6, height: 6 });
    const pen = tile.getContext("2d");
    pen.strokeStyle = this.colour("hatch");
    pen.lineWidth = 1.6;
    pen.stroke(new Path2D("M-1 7 7-1M-1 1 1-1M5 7 7 5"));
    return pen.createPattern(tile, "repeat");
  }

  /** Each kind of code has the share that was sampled in it. */
  showLegend(costs) {
    const shares = {};
    costs.self.forEach((cost, fn) => {
      const kind = this.profile.nameOf(fn) === NOT_SAMPLED ? "" : this.profile.kindOf(fn);
      shares[kind] = (shares[kind] ?? 0) + cost.weight;
    });
    const withShare = (kind, text) => [
      this.colour(kind),
      shares[kind] ? `${text} ${percent(costs.share({ weight: shares[kind] }))}` : text,
    ];
    const stripes = "repeating-linear-gradient(135deg, var(--hatch) 0 2px, #0000 2px 4px)";
    const ramp = (name) =>
      `linear-gradient(90deg, ${this.colour(name, 0)}, ${this.colour(name, 1)})`;
    const entries = this.profile.isDifference
      ? [
          [ramp("grew"), "grew, or is new (+)"],
          [ramp("shrank"), "shrank, or is gone (−)"],
          [this.colour("steady"), "within noise"],
          [`${stripes}, ${this.colour("faint")}`, "inferred"],
        ]
      : [
          withShare("user", "user"),
          withShare("kernel", "kernel"),
          withShare("jit", "JIT"),
          [this.colour("user-inlined"), "inlined"],
          [`${stripes}, ${this.colour("user")}`, "inferred"],
          [this.colour("no_code"), "cut, by reason"],
        ];
    byId("legend").replaceChildren(
      ...entries.map(([fill, text]) => make("li", {}, swatch(fill), text)),
    );
  }
}

function blend(first, second, shade) {
  const channels = [1, 3, 5].map((at) => {
    const [from, to] = [first, second].map((hex) => Number.parseInt(hex.slice(at, at + 2), 16));
    return Math.round(from + (to - from) * shade);
  });
  return `rgb(${channels})`;
}
