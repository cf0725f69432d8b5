import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const ROW = 20;
const [GUTTER, HEAD, LANE] = [150, 58, 15];

/** Uses a page as a person does: by pointer and keys, reading only what it shows. */
export class Driver {
  #faults = [];
  #visits = 0;

  static async start(browser) {
    const driver = new Driver();
    const page = await browser.newPage({
      viewport: { width: 1280, height: 800 },
      reducedMotion: "reduce",
    });
    page.on("console", (message) => driver.#faults.push(message.text()));
    page.on("pageerror", (error) => driver.#faults.push(error.stack));
    page.on("request", (request) => {
      if (request.url().split("#")[0] !== driver.url && !request.url().startsWith("data:")) {
        driver.#faults.push(`request for ${request.url()}`);
      }
    });
    return Object.assign(driver, { page });
  }

  async open(name, view = "") {
    // An address that differed only in its view would not load the page anew.
    this.url = `${pathToFileURL(`${name}.html`)}?${this.#visits++}`;
    await this.page.goto(`${this.url}#${view}`);
    await this.#ready();
  }

  async reload() {
    await this.page.reload();
    await this.#ready();
  }

  back() {
    return this.page.evaluate(
      () =>
        new Promise((done) => {
          addEventListener("popstate", () => done());
          history.back();
        }),
    );
  }

  async #ready() {
    const isBusy = () => this.page.evaluate(() => document.body.ariaBusy === "true");
    while (await isBusy()) {
      this.assertNoFault();
      await sleep(10);
    }
  }

  /** As Playwright's $eval, which would first load a large script into each page. */
  one(selector, read, argument) {
    return this.#evaluate("querySelector", selector, read, argument);
  }

  all(selector, read) {
    return this.#evaluate("querySelectorAll", selector, `(all) => (${read})([...all])`);
  }

  #evaluate(query, selector, read, argument) {
    const [css, given] = [selector, argument].map((value) => JSON.stringify(value));
    return this.page.evaluate(`(${read})(document.${query}(${css}), ${given})`);
  }

  assertNoFault() {
    assert.deepEqual(this.#faults.splice(0), []);
  }

  drawn() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
    );
  }

  /** `across` goes from 0 to 1. Gives the tip's lines, none if there is no box. */
  async point(across, row) {
    await this.drawn();
    const { x, y, width } = await this.#boundsOf("#graph");
    await this.page.mouse.move(Math.round(x + across * width), Math.round(y + (row + 0.5) * ROW));
    return this.tip();
  }

  async nameAt(across, row) {
    return (await this.point(across, row))[0];
  }

  async click(across, row) {
    await this.point(across, row);
    await this.tap();
  }

  async tap() {
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  /** A negative lane is among the bars above them. */
  async pointAtLane(across, lane) {
    await this.drawn();
    const { x, y, width } = await this.#boundsOf("#timeline");
    const point = [x + GUTTER + across * (width - GUTTER), y + HEAD + (lane + 0.5) * LANE];
    await this.page.mouse.move(...point.map(Math.round));
    return this.tip();
  }

  async drag(from, to) {
    await this.pointAtLane(from, -2);
    await this.page.mouse.down();
    await this.pointAtLane(to, -2);
    await this.page.mouse.up();
  }

  #boundsOf(selector) {
    return this.one(selector, (element) => element.getBoundingClientRect().toJSON());
  }

  search(text) {
    return this.one(
      "#search",
      (input, value) => {
        input.focus();
        Object.assign(input, { value }).dispatchEvent(new Event("input"));
      },
      text,
    );
  }

  options(selector) {
    return this.one(selector, (menu) => [...menu.options].map(({ text }) => text));
  }

  async laneColour(across, lane) {
    await this.drawn();
    const { width } = await this.#boundsOf("#timeline");
    return this.one(
      "#timeline",
      (canvas, [x, y]) => {
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy.drawImage(canvas, -x, -y);
        const hex = (byte) => byte.toString(16).padStart(2, "0");
        return `#${[...copy.getImageData(0, 0, 1, 1).data].map(hex).join("")}`;
      },
      [Math.round(GUTTER + across * (width - GUTTER)), HEAD + lane * LANE + 7],
    );
  }

  themeColours(...names) {
    return this.page.evaluate(
      (all) =>
        all.map((name) => `${getComputedStyle(document.body).getPropertyValue(`--${name}`)}ff`),
      names,
    );
  }

  /** The texts that the timeline draws when it is next drawn. */
  async writtenOnTimeline() {
    await this.page.evaluate(() => {
      const context = document.getElementById("timeline").getContext("2d");
      globalThis.written = [];
      context.fillText = (text) => globalThis.written.push(text);
    });
    await this.press("d");
    return this.page.evaluate(() => globalThis.written);
  }

  async press(...keys) {
    for (const key of keys) {
      await this.drawn();
      await this.page.keyboard.press(key);
    }
    return this.tip();
  }

  tip() {
    return this.one("#tip", (tip) =>
      tip.hidden ? [] : [...tip.querySelectorAll("h2, p, dd")].map((line) => line.textContent),
    );
  }

  address() {
    return this.page.evaluate(() => location.hash);
  }

  text(selector) {
    // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
    return this.one(selector, (element) => element.innerText);
  }

  /** The texts that have no room. */
  clipped(selector) {
    return this.all(selector, (all) =>
      all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent),
    );
  }

  /** The cells of each row, without the binary. */
  rows(selector) {
    return this.all(`${selector} tbody tr, ${selector} > tr`, (rows) =>
      rows.map((row) =>
        [...row.cells].map((cell) => (cell.querySelector(".name") ?? cell).textContent),
      ),
    );
  }

  /** The distinct colours along the lower edge of a box, where it has no text. */
  async colours(across, row) {
    await this.drawn();
    return this.one(
      "#graph",
      (canvas, [at, y]) => {
        const copy = new OffscreenCanvas(12, 1).getContext("2d");
        copy.drawImage(canvas, -Math.round(at * canvas.width), -y);
        const { data } = copy.getImageData(0, 0, 12, 1);
        return [...new Set(new Uint32Array(data.buffer))].map((rgba) =>
          [0, 8, 16].map((shift) => (rgba >> shift) & 255),
        );
      },
      [across, row * ROW + 17],
    );
  }
}
