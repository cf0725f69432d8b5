import { NONE, ROOT } from "./profile.js";

const BASES = [0x9e3779b1, 0x85ebca6b];

/**
 * Names a path of calls by a hash of its functions' names. So a box has one key whichever of its
 * nodes is asked, and keeps it when the page is written again from another recording.
 *
 * The hash is a polynomial, as in Rabin and Karp's search. From that of each node's whole stack
 * comes that of any part of it in constant time, which is what an inverted graph needs.
 */
export class PathKeys {
  constructor(profile) {
    const { caller, size } = profile;
    this.profile = profile;
    this.depth = new Int32Array(size);
    for (let node = ROOT + 1; node < size; node++) {
      this.depth[node] = this.depth[caller[node]] + 1;
    }
    const deepest = this.depth.reduce((most, depth) => Math.max(most, depth));
    this.halves = BASES.map((base) => {
      const own = profile.functions.name.map((_, fn) => hashOf(profile.linkTo(fn), base));
      const stack = new Int32Array(size);
      for (let node = ROOT + 1; node < size; node++) {
        const mark = profile.look(node) & 1;
        stack[node] = Math.imul(stack[caller[node]], base) + own[profile.functionAt(node)] + mark;
      }
      const powers = new Int32Array(deepest + 1).fill(1);
      for (let i = 1; i <= deepest; i++) {
        powers[i] = Math.imul(powers[i - 1], base);
      }
      return { stack, powers };
    });
  }

  /** Of the path that begins just below `above` and ends with `inner`. */
  keyOf(above, inner) {
    const length = this.depth[inner] - this.depth[above];
    const half = ({ stack, powers }) => stack[inner] - Math.imul(stack[above], powers[length]);
    return (half(this.halves[0]) >>> 0) * 2 ** 21 + (half(this.halves[1]) >>> 11);
  }

  /** A node with which such a path ends, or NONE. */
  find(key, length, beginsAtRoot) {
    const open = [];
    for (let node = ROOT; node < this.profile.size; node++) {
      const depth = this.depth[node];
      open[depth] = node;
      const fits = beginsAtRoot ? depth === length : depth >= length;
      if (fits && this.keyOf(open[depth - length], node) === key) {
        return node;
      }
    }
    return NONE;
  }
}

function hashOf(text, base) {
  let hash = base;
  for (let i = 0; i < text.length; i++) {
    hash = Math.imul(hash ^ text.charCodeAt(i), base);
    hash ^= hash >>> 15;
  }
  return hash;
}
