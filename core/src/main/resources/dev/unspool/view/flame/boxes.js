import { Cost } from "./costs.js";
import { ROOT } from "./profile.js";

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
    for (const field of Object.keys(rest)) {
      rest[field] = this.below(box).reduce((left, next) => left - next[field], box[field]);
    }
    return rest;
  }

  /** A short text from which `find` gets the box again, even in another selection. */
  nameOf(box) {
    return box.above ? `${box.origin}.${box.depth}` : "";
  }

  /** If the box is not there, the nearest above it that is. */
  find(name) {
    const [origin, depth] = name.split(".").map(Number);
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
      byLook.set(look, box);
    }
    box.members.push(node, origin);
    this.costs.add(box, origin, end);
    if (this.profile.isInferred(node)) {
      box.inferred = this.costs.add(box.inferred ?? new Cost(), origin, end);
    }
  }
}
