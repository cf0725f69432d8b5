package dev.unspool.runtime.python;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.runtime.LiveProcess;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The code objects of one process that have been read, by address. */
final class CodeObjects {
  private static final int MAX_KNOWN = 1 << 16;

  /** So many are compared with one system call. */
  private static final int BATCH = 100;

  private final LiveProcess process;
  private final PythonLayout layout;
  private final LongObjectHashMap<CodeObject> known = new LongObjectHashMap<>();
  private final LongHashSet checked = new LongHashSet();
  private final List<CodeObject> batch = new ArrayList<>();
  private final LongArrayList spans = new LongArrayList();

  CodeObjects(LiveProcess process, PythonLayout layout) {
    this.process = process;
    this.layout = layout;
  }

  /** Forgets those at these addresses that are no longer there. */
  void check(LongArrayList addresses) {
    if (known.size() > MAX_KNOWN) {
      known.clear();
    }
    checked.clear();
    for (int i = 0; i < addresses.size(); i++) {
      CodeObject code = known.get(addresses.get(i));
      if (code != null && checked.add(code.address)) {
        batch.add(code);
        code.addSpans(spans);
      }
      if (batch.size() == BATCH || (i == addresses.size() - 1 && !batch.isEmpty())) {
        checkBatch();
      }
    }
  }

  private void checkBatch() {
    ByteBuffer read = process.memory().gather(spans);
    for (CodeObject code : batch) {
      if (!code.isNextIn(read)) {
        known.remove(code.address);
      }
    }
    batch.clear();
    spans.elementsCount = 0;
  }

  /** Null if there is none. One that is known must have been {@link #check checked}. */
  @Nullable CodeObject at(long address) {
    CodeObject code = known.get(address);
    try {
      if (code == null) {
        code = new CodeObject(process, layout, address);
        known.put(address, code);
      }
      return code;
    } catch (Malformed _) {
      return null;
    }
  }
}
