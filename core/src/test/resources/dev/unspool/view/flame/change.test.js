import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { page, user } from "./session.js";

test("a change shows vanished code, and matches functions across builds", async () => {
  await user.open("absolute");
  await page.click("#widths >> text=Old");
  deepEqual((await user.point(0.9, 2)).slice(0, 1), ["vanished"]);
  await page.click("#widths >> text=Both");
  equal(await user.nameAt(0.85, 2), "vanished");
  equal((await user.tip()).at(-1), "−4.00 ms · gone · beyond noise");
  equal((await user.point(0.1, 2)).at(-1), "+2.00 ms · × 1.33 · beyond noise");
  const [[grewRed, , grewBlue]] = await user.colours(0.2, 2);
  const [[goneRed, , goneBlue]] = await user.colours(0.87, 2);
  ok(grewRed > grewBlue && goneBlue > goneRed);
  await page.click("#widths >> text=New");
  equal(await user.nameAt(0.9, 2), "fresh");
  deepEqual(await user.clipped(".name > span"), []);
});

test("a change of inlining or of path alone is neither gone nor new", async () => {
  await user.open("inlining");
  for (const [across, row, name] of [
    [0.01, 3, "step"],
    [0.35, 3, "step"],
  ]) {
    const tip = await user.point(across, row);
    deepEqual([tip[0], tip.at(-1)], [name, "0 · × 1.00 · within noise"]);
  }
  await user.search("copy");
  for (const key of ["Enter", "n"]) {
    match((await user.press(key)).at(-1), /^[+−]1\.00 ms · within noise$/);
  }
});

test("what grew comes first, and a click on it says what the row does", async () => {
  await user.open("inlining");
  deepEqual((await user.rows("#functions")).slice(0, 2), [
    ["+2.00 ms", "0", "grown"],
    ["−2.00 ms", "−2.00 ms", "relieved"],
  ]);
  await page.click("#functions td[title=grown]");
  match(await user.text("#details"), /Total\s+0.*within noise\s+Self\s+\+2\.00 ms.*beyond noise/s);
  await user.press("Escape");
  equal((await user.press("n"))[0], "grown");
});

test("a growth that is spread over many small boxes shows in each", async () => {
  await user.open("spread");
  deepEqual((await user.rows("#functions"))[0], ["+150 µs", "+150 µs", "hash"]);
  match((await user.press("n")).at(-1), /^\+3\.00 µs · × 4\.00 · beyond noise/);
});

test("sides with unequal numbers of runs compare their means", async () => {
  await user.open("runs");
  match(await user.text("#total"), /2\.00 ms → 3\.00 ms · means of 3 and 2 runs/);
  deepEqual(await user.rows("#functions"), [
    ["+1.00 ms", "+1.00 ms", "slower"],
    ["", "+1.00 ms", "main"],
    ["0", "0", "steady"],
  ]);
});

test("absolute changes have room for their units", async () => {
  await user.open("absolute", "function=server!rest");
  match(String(await user.rows("#functions")), /−\d\d\.\d µs/);
  deepEqual(await user.clipped(".figure"), []);
});

test("the page and the text of diff agree on what is noise", async () => {
  for (const name of ["shares", "absolute"]) {
    await user.open(name);
    const shown = await user.all("#functions tbody tr", (rows) =>
      rows.map(({ cells: [self, total, of] }) =>
        [of.title, self.matches(".grew, .shrank"), total.matches(".grew, .shrank")].join(" "),
      ),
    );
    deepEqual(shown.sort(), readFileSync(`${name}.txt`, "utf8").trim().split("\n").sort());
    deepEqual(
      new Set(shown.filter((row) => /^f\d/.test(row)).map((row) => row.split(" ")[1])).size,
      2,
    );
  }
});
