package dev.unspool.fdo.llvm;

import dev.unspool.fdo.source.Instance;
import java.util.List;

/** The counts of a function under these callers, the outermost first. */
record InContext(List<CallSite> callers, Instance instance) {}
