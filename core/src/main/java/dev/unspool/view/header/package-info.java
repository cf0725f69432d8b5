/** What a recording says of itself, in the layouts of perf's header, evlist and statistics. */
package dev.unspool.view.header;
