import { Cost } from "./costs.js";
import { aside, byId, make, swatch } from "./dom.js";
import { percent } from "./format.js";

import { choosableRow, refill } from "./rows.js";
import { comparison, describe } from "./tip.js";

const ROWS_AT_ONCE = 100;

/** The functions, with their own cost and that of all they call. It grows as it is scrolled. */
export class FunctionTable {
  #box = byId("functions");
  #body = make("tbody");
  #order = [];
  #chosen = null;

  constructor(view) {
    this.view = view;
    this.#box.addEventListener("scroll", () => {
      if (this.#box.scrollTop + 2 * this.#box.clientHeight > this.#box.scrollHeight) {
        this.#grow();
      }
    });
  }

  show(costs, matches, palette) {
    const { profile } = costs;
    const sort = this.view.sort || (profile.isDifference ? "verdict" : "self");
    this.costs = costs;
    const column = sort.replace("-", "");
    const isReversed = sort.startsWith("-");
    this.palette = palette;
    this.#order = Object.keys(costs.total)
      .map(Number)
      .filter((fn) => profile.isCode(fn) && (!matches || matches[fn]));
    this.#order.sort(this.#comparator(column));
    if (isReversed) {
      this.#order.reverse();
    }
    const heading = (field, text, className) => {
      const onclick = () => {
        this.view.adjust({ sort: sort === field ? `-${field}` : field });
        this.#box.querySelector("[aria-sort] button").focus();
      };
      const ariaSort =
        field !== column ? null : isReversed === (field === "name") ? "descending" : "ascending";
      return make("th", { className, ariaSort }, make("button", { type: "button", onclick }, text));
    };
    const delta = profile.isDifference ? "Δ " : "";
    const headings = [
      heading("self", `${delta}Self`, "figure"),
      heading("total", `${delta}Total`, "figure"),
      heading("name", "Function", ""),
    ];
    this.#body = make("tbody");
    this.#grow();
    refill(this.#box, make("table", {}, make("thead", {}, make("tr", {}, headings)), this.#body));
  }

  mark(chosen) {
    this.#chosen = chosen;
    for (const row of this.#body.rows) {
      row.ariaCurrent = this.#order[row.sectionRowIndex] === chosen;
    }
  }

  #comparator(column) {
    const { costs } = this;
    if (column === "name") {
      const names = costs.profile.functions.name;
      return (a, b) => (names[a] < names[b] ? -1 : Number(names[a] > names[b]));
    }
    const [first, second] = (
      column === "total" ? [costs.total, costs.self] : [costs.self, costs.total]
    ).map((sums) => sums.map((cost) => rank(costs, cost)));
    // What is beyond noise comes as in the text of diff, and so begins with what grew.
    const placeOf = (fn) => (column === "verdict" ? (costs.verdicts?.placeOf(fn) ?? 0) : 0);
    return (a, b) =>
      placeOf(a) - placeOf(b) ||
      (first[b] ?? 0) - (first[a] ?? 0) ||
      (second[b] ?? 0) - (second[a] ?? 0);
  }

  #grow() {
    const shown = this.#body.rows.length;
    for (const fn of this.#order.slice(shown, shown + ROWS_AT_ONCE)) {
      const { costs } = this;
      const figures = [costs.self[fn], costs.total[fn]].map((cost) => costCell(costs, cost));
      this.#body.append(functionRow(this, fn, figures));
    }
    this.mark(this.#chosen);
  }
}

/** What to sort by. In a difference, changes beyond noise come before all others. */
export function rank(costs, cost) {
  return costs.profile.isDifference
    ? Math.abs(costs.change(cost)) + (costs.isBeyondNoise(cost) ? 2 : 0)
    : cost.weight;
}

export function shareCell(share, text = percent(share)) {
  const cell = make("td", { className: "figure" }, text);
  cell.style.setProperty("--heat", `${Math.round(100 * Math.sqrt(share))}%`);
  return cell;
}

export function costCell(costs, cost = new Cost()) {
  if (cost.isEmpty) {
    return shareCell(0, "");
  }
  if (!costs.profile.isDifference) {
    return Object.assign(shareCell(costs.share(cost)), { title: describe(costs, cost) });
  }
  const cell = shareCell(0, costs.changeText(cost));
  cell.classList.add(
    !costs.isBeyondNoise(cost) ? "aside" : costs.change(cost) > 0 ? "grew" : "shrank",
  );
  cell.title = comparison(costs, cost)
    .map((fact) => fact.join(": "))
    .join("\n");
  return cell;
}

/** A row that chooses its function. */
export function functionRow({ costs: { profile }, palette, view }, fn, figures) {
  const [name, brief, ...shorter] = profile.spellingsOf(fn);
  // The scope gives way first, since names differ most at their end.
  const own = shorter.length > 0 && brief.lastIndexOf(shorter.at(-1));
  const label = make(
    "div",
    { className: "name" },
    !profile.isDifference && swatch(palette.colour(profile.kindOf(fn))),
    own > 0 && make("span", { className: "scope" }, brief.slice(0, own)),
    make("span", {}, brief.slice(Math.max(0, own))),
  );
  const cell = make("div", { className: "function" }, label, aside(profile.binaryOf(fn)));
  const choose = () => view.go({ function: profile.linkTo(fn) });
  return choosableRow(choose, figures, make("td", { title: name }, cell));
}
