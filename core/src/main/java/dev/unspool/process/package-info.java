/** Threads and address spaces, as they change through a recording. */
package dev.unspool.process;
