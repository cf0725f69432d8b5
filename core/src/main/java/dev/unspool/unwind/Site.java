package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import org.jspecify.annotations.Nullable;

/** The row of an address, and why a stack ends there if no caller is found. */
record Site(@Nullable Row row, End failure) {}
