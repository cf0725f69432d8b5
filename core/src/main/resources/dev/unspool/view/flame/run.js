import { accumulated, unpacked } from "./columns.js";

/** Stands before a name that serves as an id, as PageTasks.java says. */
export const NO_ID = "-";

/**
 * The samples of one profile, as cells. A cell has a node, a `start` and a `length` in nanoseconds,
 * and a cost. The cells of one group (an event, a task, and how the stacks end) lie together.
 */
export async function readRun(data) {
  const cells = await unpacked(data.cells);
  cells.node = new Int32Array(cells.node);
  cells.start = accumulated(cells.start).map((ticks) => ticks * data.tickNanos);
  cells.length = cells.length.map((ticks) => ticks * data.tickNanos);
  if (data.runCount > 1) {
    // Those of an average run, so that sides with different numbers of runs compare.
    cells.weight = cells.weight.map((weight) => weight / data.runCount);
    cells.squares = cells.squares.map((square) => square / data.runCount ** 2);
  }
  for (const task of data.tasks) {
    Object.assign(task, { name: task.thread.name, groups: [], stretches: [] });
  }
  let next = 0;
  data.groups.forEach((group, number) => {
    group.task = data.tasks[group.task];
    group.task.groups.push(group);
    group.first = next;
    next += cells.groupSize[number];
    group.last = next;
  });
  return { ...data, cells, states: await readStates(data) };
}

/** Stretches of time, each with a task and the shares of its states. */
async function readStates({ states: packed, tasks }) {
  const states = await unpacked(packed);
  states.start = new Float64Array(states.task.length);
  states.end = new Float64Array(states.task.length);
  let ticks = 0;
  states.task.forEach((task, stretch) => {
    ticks += states.gap[stretch];
    states.start[stretch] = ticks * states.tickNanos;
    ticks += states.length[stretch];
    states.end[stretch] = ticks * states.tickNanos;
    tasks[task].stretches.push(stretch);
  });
  return states;
}
