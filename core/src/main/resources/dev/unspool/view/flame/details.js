import { aside, byId, make } from "./dom.js";
import { NONE, ROOT } from "./profile.js";
import { choosableRow, refill } from "./rows.js";
import { costCell, functionRow, rank, shareCell } from "./table.js";
import { factsOf } from "./tip.js";

const MOST_NEIGHBOURS = 8;
const MORE_NEIGHBOURS = 100;
const MOST_LINES = 12;

/** The pane of the chosen function. `fn` is NONE for a link to one that the page lacks. */
export function showDetails(table, fn, health) {
  const { costs, view } = table;
  const { profile } = costs;
  const total = costs.total[fn];
  const onclick = () => view.go({ function: "" });
  const absence = fn === NONE ? "This profile has no such function." : "It has no samples here.";
  refill(
    byId("details"),
    make(
      "div",
      { className: "block" },
      make("button", { type: "button", className: "icon", title: "Close", onclick }, "×"),
      make("h2", {}, fn === NONE ? view.function.replace(/^.*?!/, "") : profile.nameOf(fn)),
      fn !== NONE && make("p", {}, aside(profile.binaryOf(fn))),
      total ? factsOf(costs, total, costs.self[fn]) : make("p", {}, absence),
    ),
    total && (profile.isCode(fn) ? callsAndLines(table, fn) : health.cardsOf(profile.nameOf(fn))),
  );
}

function callsAndLines(table, fn) {
  const { costs } = table;
  const { profile } = costs;
  const callerOf = (node) =>
    profile.caller[node] === ROOT ? NONE : profile.functionAt(profile.caller[node]);
  const nodes = profile.nodesOf(fn);
  const callers = costs.totalByFunction(callerOf, nodes);
  callers.forEach((cost) => {
    cost.fn = fn; // what a caller spends in it is a part of its cost
  });
  const callees = costs.totalByFunction(
    (node) => profile.functionAt(node),
    profile.calleesOf(nodes),
  );
  const lines = profile.source ? hotLines(costs, fn, nodes) : [];
  const hint = make(
    "p",
    { className: "block aside" },
    make("code", {}, "unspool flame --source"),
    " adds the hot lines.",
  );
  return [
    ...lines,
    ...neighbours(table, "Callers", callers),
    ...neighbours(table, "Callees", callees),
    ...(profile.source || profile.isDifference ? [] : [hint]),
  ];
}

function heaviest(costs, sums) {
  return Object.keys(sums)
    .map(Number)
    .sort((a, b) => rank(costs, sums[b]) - rank(costs, sums[a]));
}

function neighbours(table, title, sums) {
  const order = heaviest(table.costs, sums);
  const body = make("tbody");
  const grow = (from, count) => {
    for (const fn of order.slice(from, from + count)) {
      body.append(functionRow(table, fn, costCell(table.costs, sums[fn])));
    }
    const shown = from + count;
    const growMore = () => {
      body.lastChild.remove();
      grow(shown, MORE_NEIGHBOURS);
      body.rows[shown].focus();
    };
    if (shown < order.length) {
      const more = make("td", { className: "aside" }, `${order.length - shown} more…`);
      body.append(choosableRow(growMore, shareCell(0, ""), more));
    }
  };
  grow(0, MOST_NEIGHBOURS);
  return order.length === 0
    ? []
    : [make("h3", {}, title), make("table", { ariaLabel: title }, body)];
}

/** A line that makes a call has the cost of that call. */
function hotLines(costs, fn, nodes) {
  const { profile } = costs;
  const { places, files } = profile.source;
  const sums = costs.totalBy(places.length, (node) => profile.lineAt(node), nodes);
  const byFile = new Map();
  for (const place of heaviest(costs, sums).slice(0, MOST_LINES)) {
    const [file, line] = places[place];
    byFile.set(file, (byFile.get(file) ?? new Map()).set(line, sums[place]));
  }
  const listings = [...byFile].flatMap(([file, lines]) => listing(costs, files[file], lines));
  const remedy =
    profile.kindOf(fn) === "user" ? " Build it with -g, or install its debug file." : "";
  const none = make("p", { className: "file aside" }, `Its lines are not known.${remedy}`);
  return [make("h3", {}, "Hot lines"), ...(listings.length > 0 ? listings : [none])];
}

function listing(costs, { path, text }, lines) {
  const around = [...lines.keys()].flatMap((line) => [line - 1, line, line + 1]);
  const numbers = [...new Set(around)]
    .filter((line) => lines.has(line) || text[line]?.trim())
    .sort((a, b) => a - b);
  const indents = numbers.map((line) => text[line]?.search(/\S/)).filter((indent) => indent >= 0);
  const rows = numbers.map((line) => {
    const code = text[line]?.slice(Math.min(...indents)) ?? "";
    return make(
      "tr",
      { className: lines.has(line) ? "" : "aside" },
      lines.has(line) ? costCell(costs, lines.get(line)) : shareCell(0, ""),
      make(
        "td",
        { className: "code", title: code },
        aside(`${String(line).padStart(String(numbers.at(-1)).length)}  `),
        code,
      ),
    );
  });
  const note = indents.length > 0 ? "" : " was not at hand; see --source-dir";
  return [
    make("p", { className: "file", title: path }, path.split("/").at(-1), aside(note)),
    make("table", { ariaLabel: "Hot lines" }, rows),
  ];
}
