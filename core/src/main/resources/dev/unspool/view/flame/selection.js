/** The fields of the view that decide which samples count. */
export const SELECTING = ["event", "process", "thread", "range", "widths"];

/** Which samples count: those of an event, of some tasks, and of a range of time. */
export class Selection {
  constructor(profile, view) {
    this.process = view.process;
    this.thread = view.thread;
    this.widths = view.widths;
    this.event = Math.max(
      0,
      profile.events.findIndex(({ key }) => key === view.event),
    );
    /** In nanoseconds. Null for all of the time. */
    this.range = profile.run.spanNanos > 0 ? parseRange(view.range) : null;
  }

  hasProcessOf(task) {
    return isChosen(this.process, task.process);
  }

  hasTask(task) {
    return this.hasProcessOf(task) && isChosen(this.thread, task.thread);
  }

  groupsOf(run) {
    return run.groups.filter(({ event, task }) => event === this.event && this.hasTask(task));
  }

  /**
   * Calls `visit` with each cell of a group that lies in the range, and its weight there: of a
   * wait, the part that falls in it.
   */
  visitCells({ cells: { start, length, weight } }, group, visit) {
    const [from, to] = this.range ?? [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
    for (let cell = group.first; cell < group.last; cell++) {
      const end = start[cell] + length[cell];
      if (start[cell] >= from && start[cell] < to && end <= to) {
        visit(cell, weight[cell]);
      } else if (start[cell] < to && end > from) {
        const inside = Math.min(end, to) - Math.max(start[cell], from);
        visit(cell, Math.round((weight[cell] * inside) / length[cell]));
      }
    }
  }

  /** The weight and the samples that a group has in the range. */
  sumOf(run, group) {
    const sum = { weight: 0, samples: 0 };
    this.visitCells(run, group, (cell, weight) => {
      sum.weight += weight;
      sum.samples += run.cells.samples[cell];
    });
    return sum;
  }
}

/** From seconds, as in "0.5,1.25", to nanoseconds. Null if the text is no range. */
export function parseRange(text) {
  const [from, to] = text.split(",").map((seconds) => Math.round(1e9 * seconds));
  return from < to && Number.isFinite(to - from) ? [from, to] : null;
}

/** A choice names an id, an id for as long as it had one name, or all that have a name. */
function isChosen(choice, { id, name }) {
  return choice === "" || choice === id || choice === `${id}/${name}` || choice === `name:${name}`;
}
