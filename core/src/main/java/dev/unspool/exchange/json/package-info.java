/** The formats that are JSON: the Firefox Profiler's, speedscope's and our own. */
package dev.unspool.exchange.json;
