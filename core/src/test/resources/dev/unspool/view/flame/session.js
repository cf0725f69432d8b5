// PageTest.java writes the pages into the working directory, and MadePages.java has their stacks.
import { after, afterEach } from "node:test";
import { launch } from "./browsers.js";
import { Driver } from "./driver.js";

const browser = await launch(process.env.BROWSER);
export const user = await Driver.start(browser);
export const { page } = user;

afterEach(() => user.assertNoFault());
after(() => browser.close());
