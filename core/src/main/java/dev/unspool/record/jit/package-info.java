/** Collects the names of generated code while its processes are still there to be asked. */
package dev.unspool.record.jit;
