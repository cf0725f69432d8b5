/** Finds the places in a binary at which the kernel's uprobes are to stop. */
package dev.unspool.probe;
