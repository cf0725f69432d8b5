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
  let depth = 0;
  for (const [token] of name.matchAll(/operator(?:<=>|<<?|>>?|->)|->|[<>]|\w+|[^<>]/g)) {
    if (token === "<" && (depth > 0 || /(\w|::|operator\S+ ?)$/.test(text))) {
      text += depth++ === 0 ? "<…" : "";
    } else if (depth === 0 || (token === ">" && --depth === 0)) {
      text += token;
    }
  }
  return depth === 0 ? text : name;
}

/** Ever shorter ways to write a name: without arguments, then without its outer scopes. */
export function spellings(name) {
  const brief = withoutArguments(name);
  const scopes = brief.replaceAll("<…>", "").split(/::(?![^(<{]*[)>}](?:::|$))/);
  const inPackage = /^[\w.-]+(\/[\w.-]+)+/.test(brief) ? [brief.replace(/^([\w.-]+\/)+/, "")] : [];
  return [
    name,
    brief,
    ...inPackage,
    ...[2, 1].filter((kept) => kept < scopes.length).map((kept) => scopes.slice(-kept).join("::")),
  ];
}
