// Usage: node read-speedscope.js PACKAGE FILE
// Has speedscope's own importer read a file, and prints each profile's name, unit and total, then
// its functions with their own weights. The package has only the bundle of the whole application,
// so this runs that bundle up to the point where it would draw.
import fs from "node:fs";
import vm from "node:vm";

const [folder, file] = process.argv.slice(2);
const release = `${folder}/dist/release`;
const name = fs.readdirSync(release).find((entry) => /^speedscope-.*\.js$/.test(entry));
const bundle = fs.readFileSync(`${release}/${name}`, "utf8");
const importer = bundle.match(/\(await (\w+)\)\.importProfileGroupFromBase64/)[1];
const beforeDrawing = bundle.slice(0, bundle.lastIndexOf("console.log(`speedscope v"));

const anything = new Proxy(class {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => "" : anything),
  apply: () => anything,
  construct: () => anything,
});
const page = { setTimeout, clearTimeout, TextDecoder, TextEncoder, atob, URL };
for (const global of ["window", "self", "document", "navigator", "console"]) {
  page[global] = anything;
}

vm.runInNewContext(`${beforeDrawing}return ${importer}})()`, page)
  .then((module) => module.importProfileGroupFromText(file, fs.readFileSync(file, "utf8")))
  .then((group) => {
    for (const profile of group.profiles) {
      console.log(`${profile.getName()}\t${profile.getWeightUnit()}\t${profile.getTotalWeight()}`);
      profile.forEachFrame((frame) => console.log(`\t${frame.name}\t${frame.getSelfWeight()}`));
    }
  });
