import { deepEqual, equal, match, ok } from "node:assert/strict";
import { test } from "node:test";
import { page, user } from "./session.js";

/** The pane that has the focus, if an outline shows that. */
function focusedPane() {
  return page.evaluate(() => {
    const { activeElement } = document;
    const isOutlined = (element) => getComputedStyle(element).outlineStyle === "solid";
    const frame = activeElement.closest("#scroller, #lane-scroller") ?? activeElement;
    return isOutlined(frame) ? activeElement.closest("[id]")?.id : null;
  });
}

test("each pane is a key away, and one stop of the Tab key, with a visible focus", async () => {
  await user.open("compiler", "function=server!main");
  await user.press("2");
  const stops = [];
  while (stops.at(-1) !== "details" && stops.length < 12) {
    await user.press("Tab");
    stops.push(await focusedPane());
  }
  deepEqual([...new Set(stops)], ["tabs", "functions", "details"]);
  await user.open("server", "function=server!parse");
  for (const [key, pane] of ["timeline", "graph", "functions", "details"].entries()) {
    await user.press(String(key + 1));
    equal(await focusedPane(), pane);
  }
});

test("the keys go from a function to its caller, and the focus stays in sight", async () => {
  await user.open("server");
  await user.press("3", "ArrowDown", "Enter");
  equal(await user.text("#details h2"), "hot_loop");
  await user.press("4", "Enter");
  deepEqual([await user.text("#details h2"), await focusedPane()], ["render", "details"]);
  await user.press("Escape");
  equal(await focusedPane(), "graph");
});

test("the keys work after a menu", async () => {
  await user.open("server");
  await page.focus("#process");
  await user.press("ArrowDown");
  match(await user.address(), /process=10/);
  await user.press("i");
  match(await user.address(), /inverted=1/);
  await user.press("/");
  ok(await page.evaluate(() => document.activeElement.id === "search"));
});
