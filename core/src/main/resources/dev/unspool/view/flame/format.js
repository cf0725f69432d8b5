const TIME_UNITS = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];
const COUNT_UNITS = [
  [1e12, "T"],
  [1e9, "G"],
  [1e6, "M"],
];

/** Only all is 100%, and only nothing is 0%. */
export function percent(share) {
  if (share <= 0 || share >= 1) {
    return `${Math.round(100 * share)}%`;
  }
  if (share < 0.001) {
    return share < 0.00005 ? "<0.01%" : `${(100 * share).toFixed(2)}%`;
  }
  return `${Math.min(99.9, 100 * share).toFixed(1)}%`;
}

export function signed(value, format) {
  return value === 0 ? format(0) : (value > 0 ? "+" : "−") + format(Math.abs(value));
}

export function grouped(number) {
  return String(Math.round(number)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function amount(weight, unit) {
  const isTime = unit === "nanoseconds";
  const [size, name] = (isTime ? TIME_UNITS : COUNT_UNITS).find(([size]) => weight >= size) ?? [];
  const value = weight / size;
  const text = size
    ? `${value < 100 ? value.toPrecision(3) : grouped(value)} ${name}`
    : grouped(weight);
  return isTime || unit === "count" ? text : `${text} ${unit}`;
}

/** A moment, with the digits that tell it from one `step` later. */
export function moment(nanos, step) {
  const digits = Math.max(0, Math.ceil(-Math.log10(step / 1e9) - 1e-9));
  return (nanos / 1e9).toFixed(digits);
}

/** Leaves out template arguments, as in `std::vector<…>::push_back`. */
export function withoutArguments(name) {
  let text = "";
  let from = 0;
  let depth = 0;
  for (const { 0: token, index } of name.matchAll(/operator(?:<=>|<<?|>>?|->)|->|[<>]/g)) {
    // Rust's `<T as Trait>::f` starts with a bracket that opens no arguments.
    if (
      token === "<" &&
      (depth > 0 || /(\w|::|operator\S+ ?)$/.test(name.slice(Math.max(0, index - 12), index)))
    ) {
      text += depth++ === 0 ? `${name.slice(from, index)}<…` : "";
    } else if (token === ">" && depth > 0 && --depth === 0) {
      from = index;
    }
  }
  return depth === 0 ? text + name.slice(from) : name;
}

/** Ever shorter ways to write a name: without arguments, then without its outer scopes. */
export function spellings(name) {
  const brief = withoutArguments(name);
  if (name.includes(" | ")) {
    return [name, brief]; // the last name of folded code must not stand alone
  }
  const bare = brief.replaceAll("<…>", "");
  const starts = [];
  let depth = 0;
  // Go and Java put slashes between packages. After a space, they are those of a script's path.
  for (const { 0: token, index } of bare.matchAll(/::|\/(?=\w)(?<! .*)|[({[\]})]|^<|>(?=::)/g)) {
    if (token !== "::" && token !== "/") {
      depth += "({[<".includes(token) ? 1 : -1;
    } else if (depth === 0) {
      starts.push(index + token.length);
    }
  }
  return [name, brief, ...starts.slice(-2).map((start) => bare.slice(start))];
}

/** If the two bounds cross, `least` holds. */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
