package dev.unspool.fdo.llvm;

import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Position;

/** One level of a calling context: a function, and the probe of its call. */
record CallSite(FunctionName function, Position position) {}
