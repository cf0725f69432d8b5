import { clamp } from "./format.js";
import { NO_ID } from "./run.js";
import { Track } from "./track.js";

export const LANE = 15;

/** The part of the room that the lanes which stand out may take. */
const NOTABLE_ROOM = 0.62;

/** Lanes that last half of the window are never thin, but take no more than this of that room. */
const LONG_PLACES = 4;

/** A lane stands out if it accounts for this many times as much of the time as the middle one. */
const NOTABLE_BLAME = 2;

/** It must also have this part of what the worst one has. */
const NOTABLE_BESIDE_WORST = 1 / 16;

/** Thin lanes overlap, but not so much that a row of pixels has more than this part filled. */
const DENSEST = 1 / 4;

/** The part of the window that lanes last on average if they are not brief at all. */
const POOL_PART = 1 / 8;

/** A thread or a process, under all the names that it has had. */
class Lane {
  #track = null;
  start = Number.POSITIVE_INFINITY;
  end = Number.NEGATIVE_INFINITY;

  constructor(run, field, tasks) {
    const { id } = tasks[0][field];
    Object.assign(this, { run, field, tasks, id });
    this.names = [...new Set(tasks.map((task) => task[field].name))];
    this.name = id.startsWith(NO_ID) ? id.slice(NO_ID.length) || this.names[0] : this.names.at(-1);
    this.number = id.startsWith(NO_ID) ? "" : id;
    this.command = tasks.findLast((task) => task.command)?.command ?? "";
    // Time that was not sampled has no end of a stack, and is no sample to point at.
    this.groups = tasks.flatMap((task) => task.groups).filter(({ end }) => end);
    this.stretches = tasks.flatMap((task) => task.stretches);
    const { cells, states } = run;
    for (const { first, last } of this.stretches.length > 0 ? [] : this.groups) {
      for (let cell = first; cell < last; cell++) {
        this.#cover(cells.start[cell], cells.start[cell] + cells.length[cell]);
      }
    }
    for (const stretch of this.stretches) {
      this.#cover(states.start[stretch], states.end[stretch]);
    }
  }

  get track() {
    this.#track ??= new Track(this.run.states, this.stretches);
    return this.#track;
  }

  /** Its cells of an event that touch a stretch of time. */
  cellsIn(event, from, to) {
    const { start, length } = this.run.cells;
    const found = [];
    for (const { first, last } of this.groups.filter((group) => group.event === event)) {
      for (let cell = first; cell < last; cell++) {
        if (start[cell] <= to && start[cell] + length[cell] >= from) {
          found.push(cell);
        }
      }
    }
    return found;
  }

  #cover(from, to) {
    this.start = Math.min(this.start, from);
    this.end = Math.max(this.end, to);
  }
}

/** `field` is "thread" or "process". They come as they began, with a process's threads together. */
export function lanesOf(run, field) {
  const inOrder = run.tasks.toSorted((a, b) => a.order - b.order);
  const lanes = [...Map.groupBy(inOrder, (task) => task[field].id).values()]
    .map((tasks) => new Lane(run, field, tasks))
    .filter(({ start, end }) => start <= end)
    .sort((a, b) => a.start - b.start);
  return [...Map.groupBy(lanes, ({ tasks }) => tasks[0].process.id).values()].flat();
}

/**
 * Gives a `top` and a `height` to each lane in the window. If they do not all fit into `room`, the
 * brief ones get thin, so that a build of many steps still shows at a glance which ones took long.
 */
export function layOut(lanes, { from, to }, room, isKept) {
  const place = (time) => clamp((time - from) / (to - from), 0, 1);
  const rows = lanes
    .filter(({ start, end }) => start <= to && end >= from)
    .map((lane) => ({ lane, start: place(lane.start), end: place(lane.end) }));
  const brief = byBlame(
    rows.filter(({ lane, start, end }) => end - start < 1 / 2 && !isKept(lane)),
  );
  const least = Math.max(
    NOTABLE_BLAME * brief[brief.length >> 1]?.blame,
    NOTABLE_BESIDE_WORST * brief[0]?.blame,
  );
  const places = (NOTABLE_ROOM * room) / LANE - Math.min(rows.length - brief.length, LONG_PLACES);
  const thin = brief.filter(({ blame }, rank) => rank + 1 > places || blame < least);
  const left = Math.max(room - LANE * (rows.length - thin.length), (1 - NOTABLE_ROOM) * room);
  const filled = thin.reduce((sum, { start, end }) => sum + end - start, 0);
  // A pool of threads that last long would gain nothing by being thin, and lose their names.
  const isPool = filled / DENSEST > left && filled / thin.length > POOL_PART;
  for (const row of isPool ? [] : thin) {
    row.height = Math.min(LANE, Math.max(left, filled / DENSEST) / thin.length);
  }
  let top = 0;
  for (const row of rows) {
    row.height ??= LANE;
    row.top = row.height === LANE ? Math.round(top) : top;
    top = row.top + row.height;
  }
  return rows;
}

/**
 * Shares each moment out among the rows that last through it, and sorts them by what they get. So
 * a step that runs alone comes before one of the same length that has company.
 */
function byBlame(rows) {
  const edges = rows.flatMap((row) => [
    { row, time: row.start, step: 1 },
    { row, time: row.end, step: -1 },
  ]);
  let [time, open, sum] = [0, 0, 0];
  for (const edge of edges.sort((a, b) => a.time - b.time)) {
    sum += open > 0 ? (edge.time - time) / open : 0;
    edge.row.blame = edge.step > 0 ? sum : sum - edge.row.blame;
    time = edge.time;
    open += edge.step;
  }
  return rows.sort((a, b) => b.blame - a.blame);
}
