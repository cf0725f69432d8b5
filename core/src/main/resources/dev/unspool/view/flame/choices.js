import { byId } from "./dom.js";
import { percent } from "./format.js";

/** Stands before a name that serves as an id. */
const NO_ID = "-";

/** The menus of events, processes and threads. */
export class Choices {
  constructor(profile, view) {
    this.profile = profile;
    this.view = view;
    const { cells, lanes, threads } = profile.run;
    this.laneWeights = new Float64Array(lanes.length);
    cells.lane.forEach((lane, cell) => {
      this.laneWeights[lane] += cells.weight[cell];
    });
    // A process goes by the name of its main thread, if that has samples. Where ids are not
    // known, as in a merged profile, each machine counts as one.
    this.processNames = new Map();
    for (const thread of threads) {
      if (thread.pid === thread.tid || !this.processNames.has(processOf(thread))) {
        this.processNames.set(processOf(thread), (thread.pid < 0 && thread.host) || thread.name);
      }
    }
    byId("event").onchange = ({ target }) => view.go({ event: target.value });
    byId("process").onchange = ({ target }) => view.go({ process: target.value, thread: "" });
    byId("thread").onchange = ({ target }) => view.go({ thread: target.value });
  }

  get event() {
    const number = Number(this.view.event);
    return this.profile.events[number] ? number : 0;
  }

  /** For each lane of a run, whether the view has it. */
  lanesOf(run) {
    return run.lanes.map(({ event, thread }) => {
      const of = run.threads[thread];
      return (
        event === this.event && this.#inProcess(of) && isIn(this.view.thread, threadOf(of), of.name)
      );
    });
  }

  show() {
    const { events, isDifference } = this.profile;
    fill(
      "event",
      events.map(({ name }, number) => new Option(name, number)),
      this.event,
      events.length > 1,
    );
    if (!isDifference) {
      const processName = (thread) => this.processNames.get(processOf(thread));
      this.#fillTasks("process", "processes", processOf, processName, () => true);
      this.#fillTasks(
        "thread",
        "threads",
        threadOf,
        ({ name }) => name,
        (of) => this.#inProcess(of),
      );
    }
  }

  #inProcess(thread) {
    return isIn(this.view.process, processOf(thread), this.processNames.get(processOf(thread)));
  }

  /** The heaviest first. Those of one name, such as a pool's threads, can be chosen together. */
  #fillTasks(field, plural, idOf, nameOf, isOffered) {
    const { lanes, threads } = this.profile.run;
    const groups = new Map();
    let whole = 0;
    lanes.forEach(({ event, thread: number }, lane) => {
      const thread = threads[number];
      if (isOffered(thread)) {
        const weight = event === this.event ? this.laneWeights[lane] : 0;
        const group = groups.get(nameOf(thread)) ?? {
          name: nameOf(thread),
          weight: 0,
          ids: new Map(),
        };
        groups.set(group.name, group);
        group.ids.set(idOf(thread), (group.ids.get(idOf(thread)) ?? 0) + weight);
        group.weight += weight;
        whole += weight;
      }
    });
    const option = (text, weight, value) =>
      new Option(`${text} · ${percent(weight / (whole || 1))}`, value);
    const heaviest = [...groups.values()].sort((a, b) => b.weight - a.weight);
    const shared = heaviest.filter(({ ids }) => ids.size > 1 && groups.size > 1);
    const single = heaviest.flatMap(({ name, ids }) =>
      [...ids].map(([id, weight]) => ({ name, id, weight })),
    );
    const options = [
      new Option(`All ${plural}`, ""),
      ...shared.map(({ name, weight, ids }) =>
        option(`${name} × ${ids.size}`, weight, `name:${name}`),
      ),
      ...single
        .sort((a, b) => b.weight - a.weight)
        .map(({ name, id, weight }) =>
          option(
            id.startsWith(NO_ID) ? id.slice(NO_ID.length) || name : `${name} ${id}`,
            weight,
            id,
          ),
        ),
    ];
    fill(field, options, this.view[field], single.length > 1 || this.view[field] !== "");
  }
}

function processOf({ pid, host }) {
  return pid < 0 ? NO_ID + host : onHost(pid, host);
}

function threadOf({ tid, name, host }) {
  return onHost(tid < 0 ? NO_ID + name : tid, host);
}

function onHost(id, host) {
  return host ? `${id}@${host}` : String(id);
}

function isIn(choice, id, name) {
  return choice === "" || choice === id || choice === `name:${name}`;
}

function fill(id, options, value, isShown) {
  const menu = byId(id);
  menu.replaceChildren();
  for (const option of options) {
    menu.add(option);
  }
  menu.value = value;
  menu.hidden = !isShown;
}
