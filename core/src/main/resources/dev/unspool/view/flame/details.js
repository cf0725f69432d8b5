import { Cost } from "./costs.js";
import { aside, byId, make } from "./dom.js";
import { NONE, ROOT } from "./profile.js";
import { costCell, functionRow, rank, shareCell } from "./table.js";
import { factsOf } from "./tip.js";

const MOST_NEIGHBOURS = 8;
const MOST_LINES = 12;

/** The callers, callees and hot lines of one of the table's functions. */
export function showDetails(table, fn) {
  const { costs, view } = table;
  const { profile } = costs;
  const total = table.total[fn] ?? new Cost();
  const callerOf = (node) =>
    profile.caller[node] === ROOT ? NONE : profile.functionAt(profile.caller[node]);
  const nodes = profile.nodesOf(fn);
  const callers = costs.totalBy(profile.functionCount, callerOf, nodes);
  const callees = costs.totalBy(
    profile.functionCount,
    (node) => profile.functionAt(node),
    profile.calleesOf(nodes),
  );
  const close = {
    type: "button",
    className: "icon",
    title: "Close",
    onclick: () => view.go({ function: "" }),
  };
  const lines = profile.source ? hotLines(costs, nodes) : [];
  const hint = make(
    "p",
    { className: "block aside" },
    make("code", {}, "unspool flame --source"),
    " adds the hot lines.",
  );
  byId("details").replaceChildren(
    make(
      "div",
      { className: "block" },
      make("button", close, "×"),
      make("h2", {}, profile.nameOf(fn)),
      make("p", {}, aside(profile.binaryOf(fn))),
      factsOf(costs, total, table.self[fn]),
    ),
    ...lines,
    ...neighbours(table, "Callers", callers),
    ...neighbours(table, "Callees", callees),
    ...(profile.source || profile.isDifference ? [] : [hint]),
  );
  byId("details").scrollTop = 0;
}

function heaviest(costs, sums) {
  return Object.keys(sums)
    .map(Number)
    .sort((a, b) => rank(costs, sums[b]) - rank(costs, sums[a]));
}

function neighbours(table, title, sums) {
  const order = heaviest(table.costs, sums);
  const body = make("tbody");
  const grow = (count) => {
    const shown = body.rows.length;
    for (const fn of order.slice(shown, shown + count)) {
      body.append(functionRow(table, fn, costCell(table.costs, sums[fn])));
    }
    more.hidden = body.rows.length === order.length;
    more.textContent = `${order.length - body.rows.length} more…`;
  };
  const more = make("button", {
    type: "button",
    className: "file aside",
    onclick: () => grow(100),
  });
  grow(MOST_NEIGHBOURS);
  return order.length === 0
    ? []
    : [make("h3", {}, title), make("table", { ariaLabel: title }, body), more];
}

/** A line that makes a call has the cost of that call. */
function hotLines(costs, nodes) {
  const { profile } = costs;
  const { places, files } = profile.source;
  const sums = costs.totalBy(places.length, (node) => profile.lineAt(node), nodes);
  const byFile = new Map();
  for (const place of heaviest(costs, sums).slice(0, MOST_LINES)) {
    const [file, line] = places[place];
    byFile.set(file, (byFile.get(file) ?? new Map()).set(line, sums[place]));
  }
  const listings = [...byFile].flatMap(([file, lines]) => listing(costs, files[file], lines));
  const none = make("p", { className: "file aside" }, "It has no line table. Build it with -g.");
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
