/** The formats that are lines of text: folded stacks, perf script's output and CSV. */
package dev.unspool.exchange.text;
