package dev.unspool.symbol;

import dev.unspool.base.RangeIndex;
import dev.unspool.elf.ElfFile;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The kernel's list of symbols: "ADDRESS TYPE name", and after a tab "[module]". It has no sizes.
 */
final class Kallsyms {
  /** The module name of the kernel's own symbols. */
  static final String CORE = "";

  /** It starts a module's name. The tab before it may have become spaces. */
  private static final char OPEN = '[';

  /** That of the functions of BPF programs. */
  static final String BPF = "[bpf]";

  private static final int PAGE = 4096;

  private final TextTable text;
  private final Map<String, RangeIndex> modules = new HashMap<>(); // values are offsets of names

  Kallsyms(TextTable text) {
    this.text = text;
    Map<String, RangeIndex.Builder> found = new HashMap<>();
    RangeIndex.Builder core = new RangeIndex.Builder();
    found.put(CORE, core);
    while (text.hasLine()) {
      readLine(core, found);
    }
    for (Map.Entry<String, RangeIndex.Builder> module : found.entrySet()) {
      if (module.getValue().size() > 0) {
        modules.put(module.getKey(), module.getValue().build());
      }
    }
  }

  private void readLine(RangeIndex.Builder core, Map<String, RangeIndex.Builder> found) {
    long address = text.hex();
    int type = text.byteAt(text.position());
    int name = text.position() + 2;
    text.skipTo(OPEN);
    if (name < text.position() && namesAPlace(address, type, text.byteAt(name))) {
      RangeIndex.Builder module = core;
      if (text.byteAt(text.position()) == OPEN) {
        String tag = text.text(text.position(), ' ');
        module = found.computeIfAbsent(tag, _ -> new RangeIndex.Builder());
      }
      module.add(address, address, name);
    }
    text.nextLine();
  }

  /** The address is 0 for a reader from whom the kernel hides it. On Arm, $ starts a mark. */
  static boolean namesAPlace(long address, int type, int initial) {
    int kind = type | 0x20;
    boolean isCodeOrData = kind == 't' || kind == 'w' || kind == 'd' || kind == 'b';
    return address != 0 && isCodeOrData && initial != '$';
  }

  boolean isEmpty() {
    return modules.isEmpty();
  }

  /** Of several names for one address the last is given, as perf does. */
  @Nullable Symbol at(String module, long address) {
    RangeIndex index = modules.get(module);
    int slot = index == null ? RangeIndex.NONE : index.floor(address);
    if (index == null || slot == RangeIndex.NONE) {
      return null;
    }
    long start = index.start(slot);
    long end = slot + 1 < index.size() ? index.start(slot + 1) : (start + 2 * PAGE - 1) & -PAGE;
    boolean within = Long.compareUnsigned(address - start, end - start) < 0;
    boolean isLocal = text.byteAt((int) index.value(slot) - 2) == 't';
    return within ? new Symbol(name(index, slot), start, end - start, isLocal ? "" : null) : null;
  }

  /** The address of one of the kernel's own symbols, or {@link ElfFile#NO_ADDRESS}. */
  long addressOf(String name) {
    RangeIndex index = modules.get(CORE);
    for (int slot = 0; index != null && slot < index.size(); slot++) {
      if (name(index, slot).equals(name)) {
        return index.start(slot);
      }
    }
    return ElfFile.NO_ADDRESS;
  }

  private String name(RangeIndex index, int slot) {
    return text.text((int) index.value(slot), OPEN);
  }

  ByteBuffer content() {
    return text.content();
  }
}
