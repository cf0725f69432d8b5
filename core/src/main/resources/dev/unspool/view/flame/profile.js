import { unpacked } from "./columns.js";
import { spellings } from "./format.js";
import { readRun } from "./run.js";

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

  static async read(data) {
    const [nodes, sites, ...runs] = await Promise.all([
      unpacked(data.nodes),
      unpacked(data.sites),
      ...data.runs.map(readRun),
    ]);
    return new Profile({ ...data, nodes, sites, runs });
  }

  constructor({ nodes, ...data }) {
    Object.assign(this, data);
    this.isDifference = data.runs.length > 1;
    this.run = data.runs.at(-1);
    // Two events can have one name, as with different filters.
    this.events = this.run.events.map((event, number, all) => {
      const isFirst = all.findIndex(({ name }) => name === event.name) === number;
      return { ...event, key: isFirst ? event.name : `${event.name} ${number}` };
    });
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

  /** Equal for the nodes that are drawn as one box. A change of inlining alone is no change. */
  look(node) {
    return this.marked[node] & ~(this.isDifference ? INFERRED | INLINED : INFERRED);
  }

  /** The node's number among the places of the source. */
  lineAt(node) {
    return this.sites.line[this.site[node]];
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

  /** What stands for a function in the address. Its number would be another in the next page. */
  linkTo(fn) {
    return `${this.binaryOf(fn)}!${this.nameOf(fn)}`;
  }

  /** NONE if the page has no such function. It may have moved to a binary of another name. */
  linked(link) {
    const named = this.functions.name.flatMap((name, fn) => (link.endsWith(`!${name}`) ? fn : []));
    return named.find((fn) => this.linkTo(fn) === link) ?? (named.length === 1 ? named[0] : NONE);
  }
}
