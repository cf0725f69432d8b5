/** Counts by source position, in the tree of inlined calls that LLVM and GCC both read. */
package dev.unspool.fdo.source;
