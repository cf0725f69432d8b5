// What needs no browser.
import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { spellings } from "../../../../../../main/resources/dev/unspool/view/flame/format.js";
import { LANE, layOut } from "../../../../../../main/resources/dev/unspool/view/flame/lanes.js";
import { Profile } from "../../../../../../main/resources/dev/unspool/view/flame/profile.js";
import { Search } from "../../../../../../main/resources/dev/unspool/view/flame/search.js";
import { Track } from "../../../../../../main/resources/dev/unspool/view/flame/track.js";

test("a text is a name, or else a binary, or else a regular expression", () => {
  const names = {
    all: 0,
    parser_next: 1,
    "[parser+0x40]": 1,
    "Map<Key>::operator|": 1,
    "a.b": 1,
    axb: 1,
    memcpy: 2,
    "[libc.so.6+0x10]": 2,
    schedule: 3,
    blur_kernel: 1,
  };
  const binaries = [
    { name: "[no code]", kind: "no_code" },
    { name: "parser", kind: "user" },
    { name: "libc.so.6", kind: "user" },
    { name: "[kernel.kallsyms]", kind: "kernel" },
  ];
  const functions = { name: Object.keys(names), binary: Object.values(names) };
  const search = new Search({ functions, binaries });
  const found = (text) => functions.name.filter((_, fn) => search.find(text).matches[fn]);
  for (const [text, expected] of Object.entries({
    "a.b": ["a.b"],
    "^a.b": ["a.b", "axb"],
    "operator|": ["Map<Key>::operator|"],
    "Map<...>::oper…": ["Map<Key>::operator|"],
    "operator()": [],
    "[libm.so.6]": [],
    "[parser+0x40]": ["[parser+0x40]"],
    "mem…py": ["memcpy"],
    parser: ["parser_next", "[parser+0x40]"],
    libc: ["memcpy", "[libc.so.6+0x10]"],
    "[libc.so.6]": ["memcpy", "[libc.so.6+0x10]"],
    kernel: ["schedule", "blur_kernel"],
    "in:kernel": ["schedule"],
    all: [],
  })) {
    deepEqual(found(text), expected, text);
  }
  throws(() => search.find("(a"), SyntaxError);
});

test("of steps of one length, that which runs alone keeps its height; a pool keeps all", () => {
  const tall = (lanes) =>
    layOut(lanes, { from: 0, to: 11 }, 200, () => false)
      .filter(({ height }) => height === LANE)
      .map(({ lane }) => lane);
  const steps = (count, lane) => Array.from({ length: count }, (_, i) => lane(i));
  const alone = { start: 10, end: 11 };
  deepEqual(tall([...steps(60, (i) => ({ start: i % 10, end: (i % 10) + 1 })), alone]), [alone]);
  equal(tall(steps(1000, (i) => ({ start: i % 5, end: (i % 5) + 4 }))).length, 1000);
});

test("a page with too many samples and states merges them, and keeps their sums", async () => {
  const [, json] = readFileSync("flicker.html", "utf8").match(/"application\/json">(.*?)<\/script/);
  const { run } = await Profile.read(JSON.parse(json));
  const sumsOf = (column) =>
    run.groups.map(({ first, last }) => column.slice(first, last).reduce((a, b) => a + b));
  ok(run.isMerged && run.cells.node.length <= 500 && run.states.start.length <= 101);
  deepEqual(sumsOf(run.cells.samples), [4000, 1]);
  deepEqual(sumsOf(run.cells.weight), [4e9, Number.MAX_SAFE_INTEGER]);
  const track = new Track(run.states, run.tasks[0].stretches);
  deepEqual(
    track.between(1e9, 3e9).map((nanos) => Math.round(nanos / 1e7)),
    [50, 0, 150, 0],
  );
});

test("overlapping stretches count for the most active state, and gaps for none", () => {
  const states = {
    start: [0, 10, 50],
    end: [30, 20, 60],
    running: [0, 1000, 500],
    runnable: [0, 0, 0],
    blocked: [1000, 0, 0],
    "not running": [0, 0, 500],
  };
  const track = new Track(states, [0, 1, 2]);
  deepEqual(track.between(-5, 100), [15, 0, 20, 5]);
  deepEqual(track.between(15, 52), [6, 0, 10, 1]);
  deepEqual(new Track(states, []).between(0, 9), [0, 0, 0, 0]);
});

test("names lose their arguments and scopes before their end", () => {
  const shortest = (name) => spellings(name).at(-1);
  equal(spellings("std::operator< <int, a<b> >")[1], "std::operator< <…>");
  equal(shortest("a::B<c::D>::operator->"), "operator->");
  equal(shortest("<alloc::vec::Vec<T> as core::ops::Drop>::drop"), "drop");
  equal(shortest("main::{lambda(std::string)#1}::operator()"), "operator()");
  equal(shortest("net/http.(*conn).serve"), "http.(*conn).serve");
  equal(shortest("JS:*fib /srv/app.js:3"), "JS:*fib /srv/app.js:3");
  equal(shortest("a<b"), "a<b");
});
