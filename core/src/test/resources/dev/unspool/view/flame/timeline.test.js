import { deepEqual, equal, match, notDeepEqual, ok } from "node:assert/strict";
import { test } from "node:test";
import { page, user } from "./session.js";

test("a range is selected by pointer or keys", async () => {
  await user.open("server");
  await user.drag(0.7, 0.55);
  match(await user.address(), /#range=0\.5[45]\d*%2C0\.(69|70)\d*$/);
  deepEqual((await user.rows("#functions"))[0], ["100%", "100%", "hot_loop"]);
  await user.press("Escape", "ArrowRight", "ArrowRight", "Shift+ArrowRight");
  equal(await user.text("#clear-range"), "0.050 – 0.150 s");
  await user.open("server", "range=0.3,0.5");
  equal((await user.point(0.1, 4))[2], "50.0% · 100 ms · 100 samples");
});

test("a lane shows when its thread runs, is runnable and is blocked", async () => {
  await user.open("waits");
  deepEqual(await user.pointAtLane(0.5, 0), [
    "reader",
    "thread 10 · 0.000 – 1.000 s",
    ...["200 ms", "100 ms", "700 ms"],
  ]);
  const colours = [];
  for (const across of [0.05, 0.5, 0.85, 0.95]) {
    colours.push(await user.laneColour(across, 0));
  }
  deepEqual(colours, await user.themeColours("running", "blocked", "runnable", "running"));
});

test("a process runs while any of its threads does", async () => {
  await user.open("waits");
  await page.selectOption("#lanes", "process");
  deepEqual((await user.pointAtLane(0.5, 0)).slice(2), ["400 ms", "100 ms", "500 ms"]);
});

test("a range gets the part of a wait that falls in it, also where samples are merged", async () => {
  for (const name of ["waits", "merged"]) {
    await user.open(name, "event=offcpu-time&thread=10&range=0.4,0.41");
    match(await user.text("#total"), / 10\.0 ms$/);
    await user.open(name, "event=offcpu-time&thread=10&range=0.05,0.85");
    match(await user.text("#total"), / 700 ms$/);
    deepEqual((await user.pointAtLane(0.01, 0)).slice(2, 5), ["50.0 ms", "50.0 ms", "700 ms"]);
  }
});

test("it zooms down to single samples, and a click selects one", async () => {
  await user.open("waits", "range=0.92,0.93");
  await user.press("1", "+");
  match(await user.address(), /window=0\.9195\d*%2C0\.9305/);
  match((await user.pointAtLane(0.5, 0)).join(), /A sample at 0\.925000 s,reply,main$/);
  await user.tap();
  equal(await user.text("#total"), "1 sample · 1.00 ms");
  equal((await user.point(0.5, 2))[0], "reply");
  await user.press("-", "-", "-", "-", "-");
  ok(!(await user.address()).includes("window"));
});

test("the wheel zooms around the pointer", async () => {
  await user.open("waits");
  await user.pointAtLane(0.5, -2);
  await page.mouse.wheel(0, -200);
  await page.waitForFunction(() => location.hash.includes("window"));
  const [from, to] = (await user.address()).match(/[\d.]+(?=%2C)|(?<=%2C)[\d.]+/g).map(Number);
  ok(to - from < 0.9 && Math.abs((from + to) / 2 - 0.5) < 0.01, `${from} to ${to}`);
});

test("a click or Enter chooses a lane", async () => {
  await user.open("waits");
  const before = await user.laneColour(0.05, 0);
  await user.pointAtLane(0.1, 1);
  await user.tap();
  equal(await user.text("#total"), "200 samples · 200 ms");
  notDeepEqual(await user.laneColour(0.05, 0), before);
  await user.press("ArrowUp", "Enter");
  equal(await user.address(), "#thread=10");
});

test("among 1,000 lanes, the slow file and the serial step have their names in sight", async () => {
  await user.open("build");
  const written = await user.writtenOnTimeline();
  const names = ["make", "cc", "slow-cc", "serial"].filter((name) => written.includes(name));
  deepEqual(names, ["make", "slow-cc", "serial"]);
  ok(written.includes("2.00 s") && written.includes("3.00 s"), String(written));
  ok(await user.one("#lane-scroller", (box) => box.scrollHeight <= box.clientHeight + 2));
  await user.open("build", "window=0.5,0.51");
  ok((await user.writtenOnTimeline()).includes("cc"));
});
