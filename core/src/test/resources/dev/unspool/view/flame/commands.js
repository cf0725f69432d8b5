// Prints a page's cost by command and binary, and then by command as its menu has it.
import { launch } from "./browsers.js";
import { Driver } from "./driver.js";

const browser = await launch("chromium");
const user = await Driver.start(browser);
await user.open(process.argv[2], "panel=binaries");
const rows = await user.all("[aria-label='By command'] tbody tr", (all) =>
  all.map(({ cells: [cost, command, binary] }) => [
    cost.title.match(/([\d,]+) samples?$/)[1].replaceAll(",", ""),
    command.textContent,
    binary.textContent,
  ]),
);
console.log(rows.map((row) => row.join(" ")).join("\n"));
for (const command of process.argv.slice(3)) {
  await user.open(process.argv[2], `process=name:${command}`);
  console.log((await user.text("#total")).split(" ")[0].replaceAll(",", ""), command);
}
user.assertNoFault();
await browser.close();
