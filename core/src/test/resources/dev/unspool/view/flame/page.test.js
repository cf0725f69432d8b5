// PageTest.java writes the pages into the working directory, and MadeStacks.java has their stacks.
import { deepEqual, equal, match, notDeepEqual, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { spellings } from "../../../../../../main/resources/dev/unspool/view/flame/format.js";
import { Driver, launch } from "./driver.js";

const HOSTILE = `</script><img src=x onerror=console.error(1)><!--&amp;"'`;

const browser = await launch();
const user = await Driver.start(browser);
const { page } = user;
const nameAt = async (across, row) => (await user.point(across, row))[0];

afterEach(() => user.assertNoFault());
after(() => browser.close());

test("a box is as wide as its share, and says what it is", async () => {
  await user.open("server");
  equal(await user.text("#total"), "1,000 samples · 1.00 s");
  deepEqual(await user.point(0.49, 2), ["parse", "server", "50.0% · 500 ms · 500 samples"]);
  equal((await user.point(0.51, 2))[1], "server · inferred in 100% of its stacks");
  deepEqual((await user.point(0.39, 4)).slice(0, 2), ["peek", "server · inlined"]);
  deepEqual((await user.point(0.41, 4)).slice(0, 2), ["read", "[kernel.kallsyms] · kernel"]);
  equal(await nameAt(0.97, 1), "[cut: no-table]");
  equal(await nameAt(0.6, 4), undefined);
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
  equal(await nameAt(0.9, 2), HOSTILE);
  equal(await nameAt(0.97, 2), "stray\\xff\\x1b");
  await user.click(0.9, 2);
  equal(await user.text("#details h2"), HOSTILE);
  ok((await user.text("#process")).includes(HOSTILE));
  equal(await page.locator("img").count(), 0);
});

test("a click zooms, a reload keeps that, and Back undoes it", async () => {
  await user.open("server");
  await user.click(0.6, 2);
  equal(await nameAt(0.01, 3), "hot_loop");
  await page.reload();
  equal(await nameAt(0.99, 3), "hot_loop");
  equal(await user.text("#clear-zoom"), "Zoomed to 25.0%");
  await page.goBack();
  equal(await nameAt(0.01, 3), "parse");
});

test("a search counts each stack once, and template arguments only if asked", async () => {
  await user.open("server");
  const plain = await user.colours(0.3, 2);
  for (const [pattern, shown] of Object.entries({
    Parse: "no match",
    "(": "bad pattern",
    alloc: "no match",
    "<alloc": "10.0% matched",
    "list::add$": "10.0% matched",
    "^p(arse|eek)$|loop": "75.0% matched",
  })) {
    await page.fill("#search", pattern);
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
    [await nameAt(0.39, 1), await nameAt(0.39, 4), await nameAt(0.41, 1)],
    ["peek", "main", "hot_loop"],
  );
  await user.click(0.5, 2);
  await page.reload();
  deepEqual([await nameAt(0.01, 2), await nameAt(0.99, 3)], ["render", "main"]);
});

test("a range is selected on the strip, by pointer or keys", async () => {
  await user.open("server");
  const { x, y, width } = await page.locator("#strip").boundingBox();
  await page.mouse.move(x + 0.7 * width, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 0.55 * width, y + 10);
  await page.mouse.up();
  match(await user.address(), /#range=0\.5[45]\d*%2C0\.(69|70)\d*$/);
  deepEqual((await user.rows("#functions"))[0], ["100%", "100%", "hot_loop"]);
  await user.press("Escape", "ArrowRight", "ArrowRight", "Shift+ArrowRight");
  equal(await user.text("#clear-range"), "0.0500 – 0.1500 s");
  await user.open("server", "range=0.3,0.5");
  equal((await user.point(0.1, 4))[2], "50.0% · 100 ms · 100 samples");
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
  match(await user.address(), /#inverted=1&search=i&function=\d+&panel=none$/);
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
  equal(await nameAt(0.5, 1), "main");
});

test("a change shows vanished code, and matches functions across builds", async () => {
  await user.open("absolute");
  await page.click("#widths >> text=Old");
  deepEqual((await user.point(0.9, 2)).slice(0, 1), ["vanished"]);
  await page.click("#widths >> text=Both");
  equal(await nameAt(0.85, 2), "vanished");
  equal((await user.tip()).at(-1), "−4.00 ms · gone · beyond noise");
  equal((await user.point(0.1, 2)).at(-1), "+2.00 ms · × 1.33 · beyond noise");
  const [[grewRed, , grewBlue]] = await user.colours(0.2, 2);
  const [[goneRed, , goneBlue]] = await user.colours(0.87, 2);
  ok(grewRed > grewBlue && goneBlue > goneRed);
  await page.click("#widths >> text=New");
  equal(await nameAt(0.9, 2), "fresh");
  deepEqual(await user.clipped(".name > span"), []);
});

test("the page and the text of diff agree on what is noise", async () => {
  for (const name of ["shares", "absolute"]) {
    await user.open(name);
    const shown = await page.$$eval("#functions tbody tr", (rows) =>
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

test("200,000 stacks and one of 20,000 frames are all there", async () => {
  await user.open("large", "search=^f3$");
  equal(await user.text("#total"), "200,001 samples · 400 ms · cpu-clock");
  equal(await user.text("#matched"), "5.0% matched");
  await user.press("Escape", "i");
  deepEqual(
    [await nameAt(0.25, 1), await nameAt(0.25, 20), await nameAt(0.6, 1)],
    ["bottom", "descend", "f50"],
  );
  await user.press("i");
  let top = -1;
  for (let now = 0; now > top; await user.drawn()) {
    top = now;
    now = await page.$eval("#scroller", (scroller) => {
      scroller.scrollTop = scroller.scrollHeight;
      return scroller.scrollTop;
    });
  }
  const row = 20_000 - top / 20;
  ok([await nameAt(0.25, row), await nameAt(0.75, row)].includes("bottom"));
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
