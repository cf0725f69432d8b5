import { deepEqual, equal, match } from "node:assert/strict";
import { test } from "node:test";
import { page, user } from "./session.js";

test("Enter goes to the costliest match, however narrow, and n to the others", async () => {
  for (const inverted of ["", "1"]) {
    await user.open("compiler", `inverted=${inverted}`);
    await user.search("push_to_top_level");
    const tip = await user.press("Enter");
    equal(tip[0], "push_to_top_level");
    equal(await user.text("#match-number"), inverted ? "1 of 1" : "1 of 100");
    match(tip[2], inverted ? / 106 samples/ : / 5 samples/);
  }
  await user.open("compiler", "search=push_to_top_level");
  match((await user.press("n", "n"))[2], / 3 samples/);
  equal((await user.press("ArrowUp"))[0], "pass70");
  await user.press("N", "N");
  equal(await user.text("#match-number"), "100 of 100");
});

test("a new search starts from its first match", async () => {
  await user.open("compiler", "search=push_to_top_level");
  await user.press("n", "n");
  await user.search("pass");
  deepEqual([await user.tip(), await user.text("#match-number")], [[], ""]);
  equal((await user.press("Enter"))[0], "pass37");
  equal(await user.text("#match-number"), "1 of 100");
});

test("a name is found as it is shown", async () => {
  await user.open("compiler");
  for (const [text, share, name] of [
    ["operator[]", "4.0%", "std::vector<…>::operator[]"],
    ["std::vector<…>::operator[]", "4.0%", "std::vector<…>::operator[]"],
    ["operator()", "3.0%", "Matrix::operator()"],
    ["Matrix::operator*", "2.0%", "Matrix::operator*"],
    ["[cc1plus]", "1.0%", "[cc1plus]"],
  ]) {
    await user.search(text);
    equal(await user.text("#matched"), `${share} matched`, text);
    deepEqual(await user.rows("#functions"), [[share, share, name]]);
  }
});

test("the kernel and each binary have their share", async () => {
  await user.open("compiler", "search=kernel");
  equal(await user.text("#matched"), "31.0% matched");
  match(await user.text("#legend"), /user 69\.0%\s*kernel 31\.0%/);
  await page.click("#tabs >> text=Binaries");
  deepEqual(await user.rows("[aria-label='By binary']"), [
    ["69.0%", "100%", "server"],
    ["31.0%", "31.0%", "[kernel.kallsyms]"],
  ]);
  await page.click("[aria-label='By binary'] td[title=server]");
  equal(await user.text("#matched"), "100% matched, 69.0% self");
});

test("Back undoes a search in one step, with the zoom to its match", async () => {
  await user.open("compiler", "sort=total");
  await user.press("/", "p", "u", "s", "h", "Enter");
  match(await user.address(), /zoom=.*search=push/);
  await user.back();
  deepEqual([await user.address(), await page.inputValue("#search")], ["#sort=total", ""]);
});
