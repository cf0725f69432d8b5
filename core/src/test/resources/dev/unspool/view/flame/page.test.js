import { deepEqual, equal, match, notDeepEqual, ok } from "node:assert/strict";
import { test } from "node:test";
import { page, user } from "./session.js";

const HOSTILE = `</script><img src=x onerror=console.error(1)><!--&amp;"'`;

test("a box is as wide as its share, and says what it is", async () => {
  await user.open("server");
  equal(await user.text("#total"), "1,000 samples · 1.00 s");
  deepEqual(await user.point(0.49, 2), ["parse", "server", "50.0% · 500 ms · 500 samples"]);
  equal((await user.point(0.51, 2))[1], "server · inferred in 100% of its stacks");
  deepEqual((await user.point(0.39, 4)).slice(0, 2), ["peek", "server · inlined"]);
  deepEqual((await user.point(0.41, 4)).slice(0, 2), ["read", "[kernel.kallsyms] · kernel"]);
  equal(await user.nameAt(0.97, 1), "[cut: no-table]");
  equal(await user.nameAt(0.6, 4), undefined);
});

test("kinds of code have their own colours, inferred frames stripes, and the dark its own", async () => {
  await user.open("server");
  const kinds = [
    await user.colours(0.3, 2),
    await user.colours(0.3, 4),
    await user.colours(0.47, 4),
    await user.colours(0.7, 3),
  ];
  deepEqual(
    kinds.map((colours) => colours.length),
    [1, 1, 1, 1],
  );
  equal(new Set(kinds.map(String)).size, 4);
  ok((await user.colours(0.7, 2)).length > 1);
  await user.press("d");
  notDeepEqual(await user.colours(0.3, 2), kinds[0]);
});

test("any name stays text", async () => {
  await user.open("server");
  equal(await user.text("h1"), HOSTILE);
  equal(await user.nameAt(0.9, 2), HOSTILE);
  equal(await user.nameAt(0.97, 2), "stray\\xff\\x1b");
  await user.click(0.9, 2);
  equal(await user.text("#details h2"), HOSTILE);
  ok((await user.options("#process")).some((text) => text.includes(HOSTILE)));
  equal(await page.locator("img").count(), 0);
});

test("a click zooms, a reload keeps that, and Back undoes it", async () => {
  await user.open("server");
  await user.click(0.6, 2);
  equal(await user.nameAt(0.01, 3), "hot_loop");
  await user.reload();
  equal(await user.nameAt(0.99, 3), "hot_loop");
  equal(await user.text("#clear-zoom"), "Zoomed to 25.0%");
  await user.back();
  equal(await user.nameAt(0.01, 3), "parse");
});

test("a search counts each stack once, and template arguments only if asked", async () => {
  await user.open("server");
  const plain = await user.colours(0.3, 2);
  for (const [pattern, shown] of Object.entries({
    Parse: "no match",
    "(a": "bad pattern",
    alloc: "no match",
    "<alloc": "10.0% matched",
    "list::add$": "10.0% matched",
    "^p(arse|eek)$|loop": "75.0% matched",
  })) {
    await user.search(pattern);
    equal(await user.text("#matched"), shown, pattern);
  }
  notDeepEqual(await user.colours(0.3, 2), plain);
  deepEqual(
    (await user.rows("#functions")).map((row) => row[2]),
    ["parse", "hot_loop", "peek"],
  );
  equal((await user.press("Enter", "n", "n"))[0], "peek");
});

test("inverted, the sampled functions come first and their callers below", async () => {
  await user.open("server");
  await page.click("text=Inverted");
  deepEqual(
    [await user.nameAt(0.39, 1), await user.nameAt(0.39, 4), await user.nameAt(0.41, 1)],
    ["peek", "main", "hot_loop"],
  );
  await user.click(0.5, 2);
  await user.reload();
  deepEqual([await user.nameAt(0.01, 2), await user.nameAt(0.99, 3)], ["render", "main"]);
});

test("event, process and thread are chosen", async () => {
  await user.open("server");
  await page.selectOption("#process", { label: "server 10 · 85.0%" });
  equal(await user.text("#total"), "850 samples · 850 ms");
  await page.selectOption("#thread", { label: "worker × 2 · 41.2%" });
  equal(await user.text("#total"), "350 samples · 350 ms");
  await page.selectOption("#event", { label: "page-faults" });
  ok(await page.isVisible("#nothing"));
  await page.selectOption("#thread", "10");
  deepEqual((await user.point(0.5, 2)).slice(0, 3), ["touch", "server", "100% · 7 · 1 sample"]);
});

test("without ids, machines and the names of threads are chosen", async () => {
  await user.open("fleet");
  await page.selectOption("#thread", { label: "cron × 2 · 50.0%" });
  equal(await user.text("#total"), "50 samples · 50.0 ms · cpu-clock");
  await page.selectOption("#process", { label: "web1 · 80.0%" });
  await page.selectOption("#thread", { label: "cron@web1 · 37.5%" });
  equal(await user.text("#total"), "30 samples · 30.0 ms · cpu-clock");
});

test("the keys move and zoom", async () => {
  await user.open("server");
  equal((await user.press("ArrowDown", "ArrowDown", "ArrowRight"))[0], "render");
  await user.press("Enter");
  equal(await user.text("#clear-zoom"), "Zoomed to 25.0%");
  await user.press("Backspace");
  equal(await user.text("#clear-zoom"), "Zoomed to 94.0%");
  await user.press("i", "/", "i", "Enter", "t");
  match(await user.address(), /#inverted=1&search=i&function=[^&]+&panel=none$/);
});

test("the table sorts, and shows callers, callees and lines", async () => {
  await user.open("source");
  deepEqual((await user.rows("#functions"))[0], ["40.0%", "50.0%", "parse"]);
  await page.click("#functions >> text=Total");
  deepEqual((await user.rows("#functions"))[0], ["", "94.0%", "main"]);
  await page.click("#functions td[title=parse]");
  deepEqual(await user.clipped("td[title=parse] .name > span"), []);
  deepEqual(await user.rows("[aria-label=Callers]"), [
    ["50.0%", "main"],
    ["50.0%", "parse"],
  ]);
  deepEqual(await user.rows("[aria-label=Callees]"), [
    ["50.0%", "parse"],
    ["40.0%", "peek"],
    ["10.0%", "read"],
  ]);
  deepEqual(
    (await user.rows("[aria-label='Hot lines']")).filter(([share]) => share),
    [
      ["50.0%", "2    if (nested) parse_more();"],
      ["10.0%", "4    if (starved) read();"],
      ["40.0%", "5    while (peek() < '>') next();"],
    ],
  );
});

test("cut stacks have their cause and remedy", async () => {
  await user.open("server");
  await page.click("text=6.0% of stacks cut");
  match(
    await user.text("#health"),
    /6\.0% no-table.*without an unwind table.*-fasynchronous-unwind-tables/s,
  );
});

test("a damaged address shows the whole graph", async () => {
  await user.open("server", "event=length&zoom=9e9.x&function=-4&range=a&sort=no&search=%");
  equal(await user.text("#total"), "1,000 samples · 1.00 s");
  equal(await user.nameAt(0.5, 1), "main");
});

test("200,000 stacks and one of 20,000 frames are all there", async () => {
  await user.open("large", "search=^f3$");
  equal(await user.text("#total"), "200,001 samples · 400 ms · cpu-clock");
  equal(await user.text("#matched"), "5.0% matched");
  await user.press("Escape", "i");
  deepEqual(
    [await user.nameAt(0.25, 1), await user.nameAt(0.25, 20), await user.nameAt(0.6, 1)],
    ["bottom", "descend", "f50"],
  );
  await user.press("i");
  await user.drawn(); // which scrolls back to the root
  let top = -1;
  for (let now = 0; now > top; await user.drawn()) {
    top = now;
    now = await user.one("#scroller", (scroller) => {
      scroller.scrollTop = scroller.scrollHeight;
      return scroller.scrollTop;
    });
  }
  const row = 20_000 - top / 20;
  ok([await user.nameAt(0.25, row), await user.nameAt(0.75, row)].includes("bottom"));
});

test("a process that execs has each name's own cost, and its threads go by the later", async () => {
  await user.open("exec");
  deepEqual(await user.options("#process"), ["All processes", "tool 7 · 70.0%", "sh 7 · 30.0%"]);
  await page.selectOption("#process", { label: "sh 7 · 30.0%" });
  deepEqual(await user.rows("#functions"), [["100%", "100%", "loop"]]);
});

test("a function without samples in the selection says so", async () => {
  await user.open("source", "function=server!parse&thread=11");
  equal(await user.text("#details p:last-child"), "It has no samples here.");
  ok(!(await user.text("#details")).includes("-g"));
});

test("the cut stacks, the menus and the legend follow a process or a range", async () => {
  await user.open("server", "process=20&panel=stacks");
  equal(await user.text("#health-chip"), "40.0% of stacks cut");
  match(await user.text("#health"), /60\.0%\s+root.*40\.0% no-table/s);
  await user.open("server", "range=0.4,0.6&panel=stacks");
  equal(await user.text("#health-chip"), "100% whole stacks");
  deepEqual(await user.rows("[aria-label^=Frames]"), [
    ["85.7%", "tableby an unwind table"],
    ["14.3%", "joinedinferred from an earlier stack"],
  ]);
  equal((await user.options("#process"))[1], "server 10 · 100%");
  deepEqual((await user.options("#thread")).slice(1, 3), [
    "worker × 2 · 50.0%",
    "server 10 · 50.0%",
  ]);
  match(await user.text("#legend"), /kernel 50\.0%\s*JIT 50\.0%/);
});

test("a click on cut stacks gives the cause and the remedy", async () => {
  await user.open("server");
  await user.click(0.97, 1);
  match(await user.text("#details"), /without an unwind table.*-fasynchronous-unwind-tables/s);
});

test("a link keeps its function, zoom and event in a page that was written again", async () => {
  for (const inverted of ["", "1"]) {
    await user.open("server", `inverted=${inverted}`);
    await user.click(0.55, 2);
    await user.open("again", (await user.address()).slice(1));
    equal(await user.text("#details h2"), "render");
    equal(await user.text("#clear-zoom"), "Zoomed to 10.0%");
  }
  await user.open("again", "event=page-faults&function=server!peek");
  equal(await user.text("#total"), "1 sample · 3");
  match(await user.text("#details"), /peek\s+This profile has no such function/);
});
