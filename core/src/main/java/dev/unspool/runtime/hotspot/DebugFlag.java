package dev.unspool.runtime.hotspot;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.LoadedFile;
import dev.unspool.runtime.ProcessMemory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Turns on {@code -XX:+DebugNonSafepoints} in a running JVM for the time of the recording, as the
 * JVM itself does for a profiling agent. Without it the compilers note which inlined method an
 * instruction belongs to only at safepoints. It changes no generated instruction.
 */
final class DebugFlag implements AutoCloseable {
  private static final String NAME = "DebugNonSafepoints";
  private static final int MAX_FLAGS = 8192;

  /** The bits that say who has set a flag. They are 0 if nobody has. */
  private static final int ORIGIN = 0xf;

  private final FileChannel memory;
  private final long address;
  private final long originAt;

  private DebugFlag(FileChannel memory, long address, long originAt) {
    this.memory = memory;
    this.address = address;
    this.originAt = originAt;
  }

  /** Null if it is on already, the user has turned it off, or we may not change it. */
  static @Nullable DebugFlag turnOn(LiveProcess process, LoadedFile jvm, VmStructs structs) {
    FileChannel memory = null;
    try {
      // An open file stays with this very address space, whatever becomes of the pid.
      memory = FileChannel.open(Path.of("/proc/" + process.pid() + "/mem"), READ, WRITE);
      ProcessMemory tables = process.memory().cached();
      long entry = entryIn(tables, structs);
      long address = tables.word(entry + structs.offset("JVMFlag::_addr"));
      DebugFlag flag = new DebugFlag(memory, address, entry + structs.offset("JVMFlag::_flags"));
      if (isVariable(jvm.file(), address - jvm.bias()) && flag.change(0, 1)) {
        return flag;
      }
    } catch (IOException | Malformed _) {
      // Inlined frames are then known at safepoints alone.
    }
    close(memory);
    return null;
  }

  private static long entryIn(ProcessMemory memory, VmStructs structs) {
    long flag = memory.word(structs.address("JVMFlag::flags"));
    long count = Math.min(memory.word(structs.address("JVMFlag::numFlags")), MAX_FLAGS);
    int size = structs.offset("JVMFlag");
    int name = structs.offset("JVMFlag::_name");
    for (long left = count - 1; left > 0; left--, flag += size) { // the last has no name
      if (VmStructs.nameAt(memory, flag + name).equals(NAME)) {
        return flag;
      }
    }
    throw new Malformed("it has no flag " + NAME);
  }

  private static boolean isVariable(ElfFile file, long address) {
    for (Section section : file.sections()) {
      if (address - section.address() >= 0 && address - section.address() < section.size()) {
        if (section.name().equals(".bss") || section.name().equals(".data")) {
          return true;
        }
      }
    }
    return false;
  }

  /** Who has set it is asked each time: a JVM may be found before it has read its options. */
  private boolean change(int from, int to) throws IOException {
    ByteBuffer value = ByteBuffer.allocate(1);
    return memory.read(value, originAt) == 1
        && (value.get(0) & ORIGIN) == 0
        && memory.read(value.clear(), address) == 1
        && value.get(0) == from
        && memory.write(value.clear().put(0, (byte) to), address) == 1;
  }

  @Override
  public void close() {
    try {
      var _ = change(1, 0);
    } catch (IOException _) {
      // The JVM has ended.
    }
    close(memory);
  }

  private static void close(@Nullable FileChannel memory) {
    try {
      if (memory != null) {
        memory.close();
      }
    } catch (IOException _) {
      // Nothing was buffered.
    }
  }
}
