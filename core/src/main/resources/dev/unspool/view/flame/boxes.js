import { Cost } from "./costs.js";
import { PathKeys } from "./paths.js";
import { NONE, ROOT } from "./profile.js";

const KEY_RADIX = 36;

/**
 * A box of the graph. Those below it are worked out when they are first wide enough to be seen:
 * a whole inverted tree would have a box for nearly every frame of every stack.
 */
class Box extends Cost {
  start = 0;
  width = 0;
  /** The part of it whose frames are inferred, if any. */
  inferred = null;
  below = null;
  /** Pairs of a node that it stands for and the node whose cost that brings. */
  members = [];

  constructor(above, node, origin) {
    super();
    this.above = above;
    this.depth = above ? above.depth + 1 : 0;
    this.node = node;
    this.origin = origin;
  }

  /** From the root to this box. */
  get path() {
    const path = [];
    for (let box = this; box; box = box.above) {
      path.push(box);
    }
    return path.reverse();
  }
}

export class Boxes {
  static #keys = null;

  constructor(costs, isInverted) {
    this.costs = costs;
    this.profile = costs.profile;
    this.isInverted = isInverted;
    this.root = Object.assign(new Box(null, ROOT, ROOT), costs.whole);
    this.root.width = costs.width(this.root);
    this.root.members.push(ROOT, ROOT);
  }

  /** The widest first. */
  below(box) {
    if (!box.below) {
      const byLook = new Map();
      this.#gather(box, byLook);
      box.members = null;
      for (const next of byLook.values()) {
        next.width = this.costs.width(next);
      }
      box.below = [...byLook.values()].filter((next) => next.width > 0);
      box.below.sort((a, b) => b.width - a.width);
      let start = box.start;
      for (const next of box.below) {
        next.start = start;
        start += next.width;
      }
    }
    return box.below;
  }

  /** The cost of the stacks that end with a box. */
  rest(box) {
    const rest = new Cost();
    for (const field of ["weight", "samples"]) {
      rest[field] = this.below(box).reduce((left, next) => left - next[field], box[field]);
    }
    return rest;
  }

  /** Made when they are first needed, which is not for opening the page. */
  get #paths() {
    Boxes.#keys ??= new PathKeys(this.profile);
    return Boxes.#keys;
  }

  /** A short text from which `find` gets the box again, even in another selection or page. */
  nameOf(box) {
    if (!box.above) {
      return "";
    }
    const above = this.isInverted ? this.profile.caller[box.node] : ROOT;
    return `${box.depth}.${this.#paths.keyOf(above, box.origin).toString(KEY_RADIX)}`;
  }

  /** If the selection lacks the box, the nearest above it. If the page does, the root. */
  find(name) {
    const [, depth, key] = name.match(/^(\d+)\.(\w+)$/) ?? [];
    const origin = key
      ? this.#paths.find(Number.parseInt(key, KEY_RADIX), Number(depth), !this.isInverted)
      : NONE;
    return this.at({ origin, depth: Number(depth) });
  }

  /**
   * Where the boxes of some functions are, however narrow, the widest first. Inverted, a stack
   * counts only for its innermost match, which spares working out a box for each of its frames.
   */
  placesOf(isMatch) {
    const { caller, end, size } = this.profile;
    const places = new Map();
    const nearest = new Int32Array(size).fill(NONE);
    for (let node = ROOT + 1; node < size; node++) {
      nearest[node] = isMatch(this.profile.functionAt(node)) ? node : nearest[caller[node]];
      const last = this.isInverted ? node + 1 : end[node];
      const counts = this.isInverted ? nearest[node] !== NONE : nearest[node] === node;
      if (counts && this.costs.hasSamples(node, last)) {
        const above = this.isInverted ? caller[nearest[node]] : ROOT;
        const key = this.#paths.keyOf(above, node);
        const depth = this.#paths.depth[node] - this.#paths.depth[above];
        const place = places.get(key) ?? { origin: node, depth, width: 0 };
        place.width += this.costs.width(this.costs.add(new Cost(), node, last));
        places.set(key, place);
      }
    }
    return [...places.values()].filter(({ width }) => width > 0).sort((a, b) => b.width - a.width);
  }

  /** The box that lies `depth` rows down the stack of the node `origin`. */
  at({ origin, depth }) {
    const nodes = [];
    for (let node = origin; this.profile.caller[node] >= ROOT; node = this.profile.caller[node]) {
      nodes.push(node);
    }
    let box = this.root;
    for (const node of (this.isInverted ? nodes : nodes.reverse()).slice(0, depth)) {
      const look = this.profile.look(node);
      const next = this.below(box).find((other) => this.profile.look(other.node) === look);
      if (!next) {
        break;
      }
      box = next;
    }
    return box;
  }

  #gather(box, byLook) {
    const { caller, end, size } = this.profile;
    if (this.isInverted && !box.above) {
      for (let node = ROOT + 1; node < size; node++) {
        this.#join(box, byLook, node, node, node + 1);
      }
      return;
    }
    for (let i = 0; i < box.members.length; i += 2) {
      const node = box.members[i];
      const origin = box.members[i + 1];
      if (!this.isInverted) {
        for (let callee = node + 1; callee < end[node]; callee = end[callee]) {
          this.#join(box, byLook, callee, callee, end[callee]);
        }
      } else if (caller[node] !== ROOT) {
        this.#join(box, byLook, caller[node], origin, origin + 1);
      }
    }
  }

  /** Adds `node` to its box, with the cost of the nodes from `origin` up to `end`. */
  #join(above, byLook, node, origin, end) {
    if (!this.costs.hasSamples(origin, end)) {
      return;
    }
    const look = this.profile.look(node);
    let box = byLook.get(look);
    if (!box) {
      box = new Box(above, node, origin);
      box.fn = this.profile.functionAt(node);
      byLook.set(look, box);
    }
    box.members.push(node, origin);
    this.costs.add(box, origin, end);
    if (this.profile.isInferred(node)) {
      box.inferred = this.costs.add(box.inferred ?? new Cost(), origin, end);
    }
  }
}
