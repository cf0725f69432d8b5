// Part of benchmarks/flame: how long a page takes to open, and to answer each kind of step.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: "/usr/bin/chromium",
  args: ["--disable-background-networking"],
});
const page = await browser.newPage({
  viewport: { width: 1440, height: 800 },
  reducedMotion: "reduce",
});
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable", { timeDomain: "threadTicks" });

async function busySeconds() {
  const { metrics } = await session.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "TaskDuration").value;
}

/** Up to the first frame that shows the result. */
async function time(name, step) {
  const [start, busy] = [performance.now(), await busySeconds()];
  await step();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const figures = [performance.now() - start, 1000 * ((await busySeconds()) - busy)];
  const [wall, own] = figures.map((figure) => figure.toFixed(0).padStart(5));
  console.log(`${name.padEnd(10)} ${wall} ms, of which the page's thread ran ${own}`);
}

await time("open", () => page.goto(pathToFileURL(process.argv[2]).href));
const { x, y } = await page.locator("#graph").boundingBox();
await time("point", () => page.mouse.move(x + 5, y + 50));
for (const row of [2, 4, 6]) {
  await time("zoom", () => page.mouse.click(x + 5, y + 20 * row + 10));
}
await time("zoom out", () => page.keyboard.press("Escape"));
await time("invert", () => page.keyboard.press("i"));
await time("search", () => page.fill("#search", "function_1.*7"));
await browser.close();
