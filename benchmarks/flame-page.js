// Part of benchmarks/flame: how long a page takes to open, and to answer each kind of step.
import { pathToFileURL } from "node:url";
import { launch } from "../core/src/test/resources/dev/unspool/view/flame/browsers.js";

const FRAMES = 60;

const browser = await launch("chromium");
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

/** Up to the first frame that shows the result. A step of many frames gets the mean of one. */
async function time(name, step, frames = 1) {
  const [start, busy] = [performance.now(), await busySeconds()];
  await step();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  const figures = [performance.now() - start, 1000 * ((await busySeconds()) - busy)];
  const [wall, own] = figures.map((figure) => (figure / frames).toFixed(1).padStart(7));
  console.log(`${name.padEnd(22)} ${wall} ms, of which the page's thread ran ${own}`);
}

/** A turn of the wheel over the lanes in each frame. */
function timeWheel(name, wheel) {
  const turn = async ([init, frames]) => {
    const canvas = document.getElementById("timeline");
    const { x, y, width } = canvas.getBoundingClientRect();
    const where = { clientX: x + width / 2, clientY: y + 100, cancelable: true };
    for (let frame = 0; frame < frames; frame++) {
      if (canvas.dispatchEvent(new WheelEvent("wheel", { ...init, ...where }))) {
        canvas.closest("#lane-scroller").scrollTop += init.deltaY;
      }
      await new Promise(requestAnimationFrame);
    }
  };
  return time(`${name}, a frame`, () => page.evaluate(turn, [wheel, FRAMES]), FRAMES);
}

await time("open", async () => {
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.waitForFunction(() => document.body.ariaBusy === "false");
});
const { x, y } = await page.locator("#graph").boundingBox();
await time("point", () => page.mouse.move(x + 5, y + 50));
for (const row of [2, 4, 6]) {
  await time("zoom", () => page.mouse.click(x + 5, y + 20 * row + 10));
}
await time("zoom out", () => page.keyboard.press("Escape"));
await time("invert", () => page.keyboard.press("i"));
await time("search", () => page.fill("#search", "function_1.*7"));
await time("go to a match", () => page.keyboard.press("Enter"));
if (await page.isVisible("#timeline")) {
  await timeWheel("scroll lanes", { deltaY: 100 });
  await timeWheel("zoom in time", { deltaY: -20, ctrlKey: true });
  await timeWheel("pan in time", { deltaX: 40 });
  await page.keyboard.press("1");
  await time("select a range", () => page.keyboard.press("ArrowRight"));
}
await browser.close();
