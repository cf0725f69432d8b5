// One process, so that the browser starts once.
import "./page.test.js";
import "./search.test.js";
import "./keyboard.test.js";
import "./timeline.test.js";
import "./change.test.js";
