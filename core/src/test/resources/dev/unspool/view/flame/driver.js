import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const ROW = 20;

export function launch() {
  return chromium.launch({
    executablePath: "/usr/bin/chromium",
    args: ["--disable-background-networking"],
  });
}

/** Uses a page as a person does: by pointer and keys, reading only what it shows. */
export class Driver {
  #faults = [];
  #visits = 0;

  static async start(browser) {
    const driver = new Driver();
    const page = await browser.newPage({
      viewport: { width: 1366, height: 700 },
      reducedMotion: "reduce",
    });
    page.on("console", (message) => driver.#faults.push(message.text()));
    page.on("pageerror", (error) => driver.#faults.push(error.stack));
    page.on("request", (request) => {
      if (request.url().split("#")[0] !== driver.url) {
        driver.#faults.push(`request for ${request.url()}`);
      }
    });
    return Object.assign(driver, { page });
  }

  async open(name, view = "") {
    // An address that differed only in its view would not load the page anew.
    this.url = `${pathToFileURL(`${name}.html`)}?${this.#visits++}`;
    await this.page.goto(`${this.url}#${view}`);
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
    const { x, y, width } = await this.page.locator("#graph").boundingBox();
    await this.page.mouse.move(x + across * width, y + (row + 0.5) * ROW);
    return this.tip();
  }

  async click(across, row) {
    await this.point(across, row);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  async press(...keys) {
    for (const key of keys) {
      await this.drawn();
      await this.page.keyboard.press(key);
    }
    return this.tip();
  }

  tip() {
    return this.page.$eval("#tip", (tip) =>
      tip.hidden ? [] : [...tip.querySelectorAll("h2, p, dd")].map((line) => line.textContent),
    );
  }

  address() {
    return this.page.evaluate(() => location.hash);
  }

  text(selector) {
    return this.page.innerText(selector);
  }

  /** The texts that have no room. */
  clipped(selector) {
    return this.page.$$eval(selector, (all) =>
      all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.textContent),
    );
  }

  /** The cells of each row, without the binary. */
  rows(selector) {
    return this.page.$$eval(`${selector} tbody tr, ${selector} > tr`, (rows) =>
      rows.map((row) =>
        [...row.cells].map((cell) => (cell.querySelector(".name") ?? cell).textContent),
      ),
    );
  }

  /** The distinct colours along the lower edge of a box, where it has no text. */
  async colours(across, row) {
    await this.drawn();
    return this.page.$eval(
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
