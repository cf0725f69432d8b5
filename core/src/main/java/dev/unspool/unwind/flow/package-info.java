/** Rows for code without tables, from following its instructions with symbolic registers. */
package dev.unspool.unwind.flow;
