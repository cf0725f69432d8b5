/** The formats of tracepoints, as a recording carries them, and the text of their samples. */
package dev.unspool.perfdata.trace;
