/** The kinds of unwind table, each lowered to the same rows. */
package dev.unspool.unwind.table;
