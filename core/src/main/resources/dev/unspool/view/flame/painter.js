export const ROW = 20;

const PADDING = 5;
const NARROWEST_LABEL = 24;
const FADED = 0.3;
const SIGNS = { gone: "− ", new: "+ " };

/** Paints the boxes of one frame. `scene` is the graph, which says what is chosen and matched. */
export class Painter {
  constructor(context, scene) {
    this.context = context;
    this.scene = scene;
    this.costs = scene.boxes.costs;
    this.profile = scene.boxes.profile;
    this.palette = scene.palette;

    context.font = `11.5px ${scene.palette.fontFamily}`;
  }

  box(box, x, y, width) {
    const { context, palette, scene } = this;
    const fn = this.profile.functionAt(box.node);
    const isMatch = scene.matches?.[fn];
    const isFaded = !isMatch && (scene.matches !== null || box.depth < scene.zoom.depth);
    const inner = width - Math.min(1, width / 4);
    context.globalAlpha = isFaded ? FADED : 1;
    context.fillStyle = isMatch ? palette.colour("match") : this.#colourOf(box, fn);
    this.#fill(x, y, inner);
    if (box.inferred) {
      context.fillStyle = palette.hatch;
      this.#fill(x, y, (inner * this.costs.width(box.inferred)) / box.width);
    }
    context.globalAlpha = 1;
    if (width >= NARROWEST_LABEL) {
      context.fillStyle = palette.colour(isMatch ? "match-label" : isFaded ? "faint" : "label");
      this.#write(box, fn, x + PADDING, y + 13.5, inner - 2 * PADDING);
    }
    if (box === scene.cursor || fn === scene.chosen) {
      context.strokeStyle = palette.colour("text");
      context.lineWidth = box === scene.cursor ? 2 : 1.25;
      context.beginPath();
      context.roundRect(x + 0.5, y + 0.5, Math.max(0, inner - 1), ROW - 2, 2.5);
      context.stroke();
    }
  }

  /** Stands for boxes that are too narrow to be drawn, whose room would read as their caller's. */
  crowd(above, x, y, width) {
    this.context.globalAlpha = this.scene.matches ? FADED / 2 : FADED;
    this.context.fillStyle = this.#colourOf(above, this.profile.functionAt(above.node));
    this.context.fillRect(x, y, width - Math.min(1, width / 4), ROW - 1);
  }

  #colourOf(box, fn) {
    return this.profile.isDifference
      ? this.palette.ofChange(this.costs, box)
      : this.palette.ofFunction(fn, this.profile.isInlined(box.node));
  }

  #fill(x, y, width) {
    if (width < 6) {
      this.context.fillRect(x, y, width, ROW - 1);
    } else {
      this.context.beginPath();
      this.context.roundRect(x, y, width, ROW - 1, 2.5);
      this.context.fill();
    }
  }

  /** A change is spelled out where there is room, so that it does not rest on colour alone. */
  #write(box, fn, x, y, room) {
    const { context, costs } = this;
    const isChanged = this.profile.isDifference && costs.isBeyondNoise(box);
    const fate = isChanged ? costs.verdicts.fateOf(box) : null;
    const label = this.#label(SIGNS[fate] ?? "", fn, room);
    const note = fate ?? (isChanged ? costs.changeText(box) : "");
    context.fillText(label, x, y);
    if (note && context.measureText(`${label}  ${note}`).width <= room) {
      context.fillText(note, x + room - context.measureText(note).width, y);
    }
  }

  #label(sign, fn, room) {
    // No letter is narrower than this, which spares measuring a long name.
    const most = Math.floor(room / 2.5);
    const fits = (text) => text.length <= most && this.context.measureText(text).width <= room;
    const all = this.profile.spellingsOf(fn).map((text) => sign + text);
    const whole = all.find(fits);
    if (whole !== undefined) {
      return whole;
    }
    const text = all.at(-1).slice(0, most);
    let kept = Math.ceil((text.length * room) / this.context.measureText(text).width);
    while (kept > 1 && !fits(`${text.slice(0, kept)}…`)) {
      kept--;
    }
    return kept > 1 ? `${text.slice(0, kept).replace(/[\ud800-\udbff]$/, "")}…` : "";
  }
}
