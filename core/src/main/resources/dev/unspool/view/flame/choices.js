import { byId } from "./dom.js";
import { percent } from "./format.js";
import { NO_ID } from "./run.js";

/** The menus of events, processes and threads. */
export class Choices {
  constructor(profile, view) {
    this.profile = profile;
    this.view = view;
    for (const field of ["event", "process", "thread"]) {
      const menu = byId(field);
      let isByPointer = false;
      menu.onpointerdown = menu.onkeydown = ({ type }) => {
        isByPointer = type === "pointerdown";
      };
      menu.onchange = () => {
        view.go({ ...(field === "process" && { thread: "" }), [field]: menu.value });
        if (isByPointer) {
          byId("graph").focus({ preventScroll: true }); // or the arrow keys would choose again
        }
      };
    }
  }

  show(selection) {
    const { events, isDifference, run } = this.profile;
    const options = events.map(({ name, key }) => new Option(name, key));
    fill("event", options, events[selection.event].key, events.length > 1);
    if (!isDifference) {
      const weighed = run.groups.map((group) => ({
        task: group.task,
        weight: group.event === selection.event ? selection.sumOf(run, group).weight : 0,
      }));
      this.#fillTasks("process", "processes", weighed);
      const inProcess = weighed.filter(({ task }) => selection.hasProcessOf(task));
      this.#fillTasks("thread", "threads", inProcess);
    }
  }

  /**
   * The heaviest first. Those of one name, such as a pool's threads, can be chosen together. One
   * that has changed its name, as by exec, has an entry for each.
   */
  #fillTasks(field, plural, weighed) {
    const choice = this.view[field];
    const parts = weighed.map(({ task, weight }) => ({ ...task[field], weight }));
    const weightOf = (some) => some.reduce((sum, { weight }) => sum + weight, 0);
    const distinct = (some, key) => [...new Set(some.map((part) => part[key]))];
    const byName = Map.groupBy(parts, ({ name }) => name);
    const shared = [...byName].flatMap(([name, some]) => {
      const count = distinct(some, "id").length;
      const isOffered = (count > 1 && byName.size > 1) || choice === `name:${name}`;
      return isOffered ? [[`${name} × ${count}`, `name:${name}`, weightOf(some)]] : [];
    });
    const single = [...Map.groupBy(parts, ({ id }) => id)].flatMap(([id, some]) => {
      const names = Map.groupBy(some, ({ name }) => name);
      const entry = (name, value, of) => [labelOf(id, name), value, weightOf(of)];
      const whole = entry([...names.keys()].join(" → "), id, some);
      const each = [...names].map(([name, of]) => entry(name, `${id}/${name}`, of));
      return names.size === 1 || id.startsWith(NO_ID)
        ? [whole]
        : [...each, ...(choice === id ? [whole] : [])];
    });
    const whole = weightOf(parts) || 1;
    const options = [shared, single].flatMap((entries) =>
      entries
        .sort((a, b) => b[2] - a[2])
        .map(([text, value, weight]) => new Option(`${text} · ${percent(weight / whole)}`, value)),
    );
    if (choice && !options.some(({ value }) => value === choice)) {
      const task = this.profile.run.tasks.findLast((of) => of[field].id === choice);
      options.push(new Option(`${task ? labelOf(choice, task[field].name) : choice} · 0%`, choice));
    }
    options.unshift(new Option(`All ${plural}`, ""));
    fill(field, options, choice, single.length > 1 || choice !== "");
  }
}

function labelOf(id, name) {
  return id.startsWith(NO_ID) ? id.slice(NO_ID.length) || name : `${name} ${id}`;
}

function fill(id, options, value, isShown) {
  const all = new DocumentFragment();
  for (const option of options) {
    all.append(option);
  }
  byId(id).replaceChildren(all);
  Object.assign(byId(id), { value, hidden: !isShown });
}
