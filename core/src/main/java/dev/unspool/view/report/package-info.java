/** A profile as tables with call graphs, in the layout of {@code perf report --stdio}. */
package dev.unspool.view.report;
