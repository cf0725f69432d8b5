package dev.unspool.symbol;

import dev.unspool.base.TreePath;
import org.jspecify.annotations.Nullable;

/**
 * What a recording and its user say of the kernel.
 *
 * @param kallsyms a file that the user named
 * @param vmlinux a file that the user named
 * @param referenceSymbol the symbol of the kernel's MMAP record, such as {@code _text}
 * @param referenceAddress where that symbol lay, which undoes KASLR; 0 if unknown
 */
public record KernelSource(
    @Nullable TreePath kallsyms,
    @Nullable TreePath vmlinux,
    String referenceSymbol,
    long referenceAddress) {}
