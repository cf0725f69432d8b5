/** Each sample as text, in the layout of {@code perf script}. */
package dev.unspool.view.script;
