import { Cost } from "./costs.js";
import { aside, byId, make, swatch } from "./dom.js";
import { choosableRow, refill } from "./rows.js";
import { IN_BINARY } from "./search.js";
import { costCell, rank } from "./table.js";

const MOST_ROWS = 300;

/** The cost by binary, and by command and binary as `report -s comm,dso` has it. */
export function showBinaries(costs, selection, view, palette) {
  const { profile } = costs;
  const { binaries } = profile;
  const binaryAt = (node) => profile.functions.binary[profile.functionAt(node)];
  const self = costs.selfBy(binaries.length, binaryAt);
  const total = costs.totalBy(binaries.length, binaryAt);
  const weigh = (cost) => (cost ? rank(costs, cost) : 0);
  const order = Object.keys(total)
    .filter((binary) => binaries[binary].kind !== "no_code")
    .sort((a, b) => weigh(self[b]) - weigh(self[a]) || weigh(total[b]) - weigh(total[a]));
  const nameCell = ({ name, kind }) =>
    make("td", { title: name }, swatch(palette.colour(kind)), name);
  const rows = order.map((binary) =>
    choosableRow(
      () => view.go({ search: IN_BINARY + binaries[binary].name }),
      costCell(costs, self[binary]),
      costCell(costs, total[binary]),
      nameCell(binaries[binary]),
    ),
  );
  const commands = profile.isDifference ? [] : byCommand(profile.run, selection, binaryAt);
  const commandRows = commands
    .slice(0, MOST_ROWS)
    .map(({ name, binary, cost }) =>
      choosableRow(
        () => view.go({ thread: `name:${name}`, search: IN_BINARY + binaries[binary].name }),
        costCell(costs, cost),
        make("td", { title: name }, name),
        nameCell(binaries[binary]),
      ),
    );
  const delta = profile.isDifference ? "Δ " : "";
  const hidden = commands.length - commandRows.length;
  refill(
    byId("binaries"),
    headedTable("By binary", [`${delta}Self`, `${delta}Total`], ["Binary"], rows),
    commands.length > 0 && headedTable("By command", ["Self"], ["Command", "Binary"], commandRows),
    hidden > 0 && make("p", { className: "file" }, aside(`and ${hidden} lighter ones`)),
  );
}

/** The heaviest first. */
function byCommand(run, selection, binaryAt) {
  const entries = [];
  for (const [name, groups] of Map.groupBy(selection.groupsOf(run), ({ task }) => task.name)) {
    const sums = [];
    for (const group of groups) {
      selection.visitCells(run, group, (cell, weight) => {
        const binary = binaryAt(run.cells.node[cell]);
        sums[binary] ??= new Cost();
        sums[binary].weight += weight;
        sums[binary].samples += run.cells.samples[cell];
      });
    }
    sums.forEach((cost, binary) => {
      entries.push({ name, binary, cost });
    });
  }
  return entries.sort((a, b) => b.cost.weight - a.cost.weight);
}

function headedTable(ariaLabel, figures, names, rows) {
  const headings = [
    ...figures.map((text) => make("th", { className: "figure" }, text)),
    ...names.map((text) => make("th", {}, text)),
  ];
  const head = make("thead", {}, make("tr", {}, headings));
  return make("table", { ariaLabel }, head, make("tbody", {}, rows));
}
