import { spellings, withoutArguments } from "./format.js";

export const ROOT = 0;
export const NONE = -1;

const INLINED = 1;
const INFERRED = 2;
const MARK_BITS = 2;

/**
 * What Page.java wrote. The nodes of the call tree are in preorder, so a node and all that it calls
 * are the range from `node` up to `end[node]`. There is one run, or an old and a new one.
 */
export class Profile {
  #spellings = new Map();
  #briefNames = null;

  constructor({ nodes, ...data }) {
    Object.assign(this, data);
    this.isDifference = data.runs.length > 1;
    this.run = data.runs.at(-1);
    this.events = this.run.events;
    this.size = nodes.size.length;
    this.site = new Int32Array(nodes.site);
    /** Every node but the root. */
    this.frames = new Int32Array(this.size - 1).map((_, i) => i + 1);
    this.marked = new Int32Array(this.size);
    this.end = new Int32Array(this.size);
    this.caller = new Int32Array(this.size);
    for (let node = ROOT, open = NONE; node < this.size; open = node++) {
      while (open !== NONE && this.end[open] <= node) {
        open = this.caller[open];
      }
      this.caller[node] = open;
      this.end[node] = node + nodes.size[node];
      this.marked[node] = data.sites.markedFunction[this.site[node]];
    }
  }

  get functionCount() {
    return this.functions.name.length;
  }

  functionAt(node) {
    return this.marked[node] >> MARK_BITS;
  }

  nodesOf(fn) {
    const nodes = [];
    for (let node = ROOT + 1; node < this.size; node++) {
      if (this.functionAt(node) === fn) {
        nodes.push(node);
      }
    }
    return nodes;
  }

  /** In ascending order. */
  calleesOf(nodes) {
    const callees = [];
    for (const node of nodes) {
      for (let callee = node + 1; callee < this.end[node]; callee = this.end[callee]) {
        callees.push(callee);
      }
    }
    return new Int32Array(callees).sort();
  }

  /** The function whose code the node's is part of. */
  physicalAt(node) {
    let host = node;
    while (this.isInlined(host)) {
      host = this.caller[host];
    }
    return this.functionAt(host);
  }

  isInlined(node) {
    return (this.marked[node] & INLINED) !== 0;
  }

  isInferred(node) {
    return (this.marked[node] & INFERRED) !== 0;
  }

  /** Equal for the nodes that are drawn as one box. */
  look(node) {
    return this.marked[node] & ~INFERRED;
  }

  /** The node's number among the places of the source. */
  lineAt(node) {
    return this.sites.line[this.site[node]] ?? NONE;
  }

  nameOf(fn) {
    return this.functions.name[fn];
  }

  spellingsOf(fn) {
    if (!this.#spellings.has(fn)) {
      this.#spellings.set(fn, spellings(this.nameOf(fn)));
    }
    return this.#spellings.get(fn);
  }

  kindOf(fn) {
    return this.binaries[this.functions.binary[fn]].kind;
  }

  isCode(fn) {
    return this.kindOf(fn) !== "no_code";
  }

  /** Empty if it is not known, or if the function's name says it already. */
  binaryOf(fn) {
    const { name } = this.binaries[this.functions.binary[fn]];
    const isIdle = ["[unknown]", this.nameOf(fn), this.nameOf(fn).slice(1, -1)].includes(name);
    return isIdle || !this.isCode(fn) ? "" : name;
  }

  /**
   * For each function, whether it matches. Throws a SyntaxError for a bad pattern. Template
   * arguments count only if it has a `<`, or else "alloc" would find most of any C++ program.
   */
  matching(pattern) {
    const hasCapital = /\p{Lu}/u.test(pattern.replace(/\\./g, ""));
    const expression = new RegExp(pattern, hasCapital ? "" : "i");
    this.#briefNames ??= this.functions.name.map((name) =>
      withoutArguments(name).replaceAll("<…>", ""),
    );
    const names = pattern.includes("<") ? this.functions.name : this.#briefNames;
    return names.map((name, fn) => fn !== this.functionAt(ROOT) && expression.test(name));
  }
}
