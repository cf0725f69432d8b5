// Optimised code, V8's builtins and runtime, the collector, and a native library.
import zlib from "node:zlib";

const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

for (const end = Date.now() + 4000; Date.now() < end; ) {
  const rows = [...Array(999).keys()].map((x) => ({ x, name: `row ${fibonacci(x % 12)}` }));
  const text = JSON.stringify(rows.sort((a, b) => b.x - a.x));
  JSON.parse(text.replace(/row (\d+)/g, (_, digits) => digits));
  zlib.deflateSync(text);
}
