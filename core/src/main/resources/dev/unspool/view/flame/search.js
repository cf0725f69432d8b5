import { withoutArguments } from "./format.js";

/** Stands before the name of a binary, for all of its code. */
export const IN_BINARY = "in:";

/** As a regular expression, such a text would find what it does not say. */
const LOOKS_LIKE_A_NAME = /^\[[^\]]*\]$|^\[\S+\+0x|operator\s?[^\w\s.\\$]|…|\w\+\+/;

/** Finds the functions that a text means. */
export class Search {
  #spellings = null;

  /** `binaries` has a name and a kind for each, and `functions` a name and a binary. */
  constructor({ functions, binaries }) {
    this.functions = functions;
    this.binaries = binaries;
  }

  /**
   * For each function but the root, whether it `matches`; and whether that is `byBinary`. The text
   * is a part of a name as the page shows it, or else the name of a binary, or else a regular
   * expression. Throws a SyntaxError if it is none of these.
   */
  find(text) {
    const ofBinaries = (test) => this.functions.binary.map((at) => test(this.binaries[at]));
    const result = (matches, byBinary) => ({ matches: matches.with(0, false), byBinary });
    if (text.startsWith(IN_BINARY)) {
      const wanted = text.slice(IN_BINARY.length);
      return result(
        ofBinaries(({ name, kind }) => name === wanted || kind === wanted),
        true,
      );
    }
    const shown = text.replaceAll("...", "…");
    const literal = shown.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/(?<!<)…|…(?!>)/g, ".*");
    const named = this.#matching(literal, shown);
    const word = text.toLowerCase();
    if (word === "kernel" || word === "jit") {
      return result(
        ofBinaries(({ kind }) => kind === word).map((is, fn) => is || named[fn]),
        true,
      );
    }
    const isIt = ({ name }) =>
      [name, name.replace(/\.so[.\d]*$/, ""), `[${name}]`].includes(text) && name !== "[no code]";
    // Stripped code has its binary's name in its own, but is only a part of that binary.
    const isOwnName = (name) => name === text || !name.startsWith("[");
    if (
      this.binaries.some(isIt) &&
      !this.functions.name.some((n, fn) => named[fn] && isOwnName(n))
    ) {
      return result(ofBinaries(isIt), true);
    }
    const isLiteral = named.includes(true, 1) || LOOKS_LIKE_A_NAME.test(shown);
    return result(isLiteral ? named : this.#matching(text, text.replace(/\\./g, "")), false);
  }

  /** Template arguments count only if it has a `<`, or "alloc" would find most of any C++ program. */
  #matching(pattern, letters) {
    const expression = new RegExp(pattern, /\p{Lu}/u.test(letters) ? "" : "i");
    this.#spellings ??= this.functions.name.map((name) => {
      const brief = withoutArguments(name);
      return { name, brief, bare: brief.replaceAll("<…>", "") };
    });
    const forms = pattern.includes("<") ? ["name", "brief", "bare"] : ["bare"];
    return this.#spellings.map((of) => forms.some((form) => expression.test(of[form])));
  }
}
