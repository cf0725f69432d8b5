package dev.unspool.analysis;

import dev.unspool.base.TreePath;
import dev.unspool.elf.Binary;
import dev.unspool.pipeline.KernelListener;
import dev.unspool.symbol.KernelSource;
import dev.unspool.symbol.Symbolizer;
import org.jspecify.annotations.Nullable;

/**
 * Tells a {@link Symbolizer} where the kernel's code lies. The files are those that a user names.
 */
public final class KernelNotes implements KernelListener {
  private final Symbolizer symbolizer;
  private final @Nullable TreePath kallsyms;
  private final @Nullable TreePath vmlinux;

  public KernelNotes(
      Symbolizer symbolizer, @Nullable TreePath kallsyms, @Nullable TreePath vmlinux) {
    this.symbolizer = symbolizer;
    this.kallsyms = kallsyms;
    this.vmlinux = vmlinux;
    loaded("_text", 0);
  }

  @Override
  public void loaded(String symbol, long address) {
    symbolizer.kernel().loaded(new KernelSource(kallsyms, vmlinux, symbol, address));
  }

  @Override
  public void added(Binary code, long start, long size) {
    symbolizer.kernel().added(code, start, size);
  }
}
