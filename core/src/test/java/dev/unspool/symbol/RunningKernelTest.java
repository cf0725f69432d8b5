package dev.unspool.symbol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.base.DiskCache;
import dev.unspool.base.TreePath;
import dev.unspool.elf.ElfFile;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunningKernelTest {
  private static final long TEXT = 0xffffffff81000000L;
  private static final long MODULE = 0xffffffffc0000000L;
  private static final int CODE_SIZE = 0x10000;
  private static final String MODULES =
      "ffffffffc0000080 t second\t[fs]\nffffffffc0000000 t first\t[fs]\n";

  @TempDir Path root;
  private RunningKernel kernel;

  @BeforeEach
  void boot() throws IOException {
    Files.createDirectories(root.resolve("proc/sys/kernel/random"));
    Files.createDirectories(root.resolve("sys/kernel"));
    Tools.write(root, "proc/sys/kernel/random/boot_id", "one\n");
    Tools.write(root, "sys/kernel/uevent_seqnum", "7\n");
    list(ownSymbols(CODE_SIZE) + MODULES);
    kernel = new RunningKernel(root.toString(), new DiskCache(root + "/cache", 1 << 20));
  }

  /** Symbols of each processor, code with aliases and marks in it, then data. */
  private static String ownSymbols(int dataSize) {
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < 300; at++) {
      text.append("%016x A percpu_%d\n".formatted(at, at));
    }
    text.append("%x T _text\n".formatted(TEXT));
    Random random = new Random(1);
    for (int at = 0, i = 0; at < CODE_SIZE + dataSize; at += 32 * random.nextInt(4), i++) {
      String types = at < CODE_SIZE ? "tTWt" : "rRdDb";
      char type = types.charAt(random.nextInt(types.length()));
      text.append("%x %c %s%d\n".formatted(TEXT + at, type, i % 9 == 0 ? "$x" : "name", i));
    }
    return text.toString();
  }

  @Test
  void theCodeIsNamedAsByTheWholeListOfWhichLessIsRead() {
    Kallsyms whole = new Kallsyms(TextTable.read(TreePath.local(root + "/proc/kallsyms")));
    for (KernelCode code : new KernelCode[] {kernel.code(), kernel.code()}) {
      assertThat(code.addressOf("_text")).isEqualTo(TEXT);
      assertThat(code.addressOf("absent")).isEqualTo(ElfFile.NO_ADDRESS);
      for (long at = TEXT - 32; at < TEXT + CODE_SIZE; at += 16) {
        assertThat(code.at(at)).isEqualTo(whole.at(Kallsyms.CORE, at));
      }
      assertThat(whole.at(Kallsyms.CORE, TEXT + 2 * CODE_SIZE - 0x1000)).isNotNull();
      assertThat(code.at(TEXT + 2 * CODE_SIZE - 0x1000)).isNull();
    }
  }

  @Test
  void modulesThatFollowTheCodeDirectlyAreNoPartOfIt() {
    list(ownSymbols(0) + MODULES);
    assertThat(kernel.code().at(TEXT + CODE_SIZE - 0x200)).isNotNull();
    assertThat(kernel.code().at(MODULE - 1)).isNull();
    assertThat(kernel.modules().at("[fs]", MODULE + 1).name()).isEqualTo("first");
  }

  @Test
  void theCodeIsCachedUntilTheNextBoot() {
    String name = kernel.code().at(TEXT + 0x8000).name();
    list(ownSymbols(0).replace(name + "\n", "renamed\n"));
    assertThat(kernel.code().at(TEXT + 0x8000).name()).isEqualTo(name);
    Tools.write(root, "proc/sys/kernel/random/boot_id", "two\n");
    assertThat(kernel.code().at(TEXT + 0x8000).name()).isEqualTo("renamed");
  }

  @Test
  void modulesAreCachedUntilOneMayHaveChanged() throws IOException {
    assertThat(kernel.modules().at("[fs]", MODULE))
        .isEqualTo(new Symbol("first", MODULE, 0x80, ""));
    list(ownSymbols(0) + MODULES.replace("first", "reloaded"));
    assertThat(kernel.modules().at("[fs]", MODULE).name()).isEqualTo("first");
    Tools.write(root, "sys/kernel/uevent_seqnum", "9\n");
    assertThat(kernel.modules().at("[fs]", MODULE).name()).isEqualTo("reloaded");
    list(ownSymbols(0) + MODULES);
    Files.delete(root.resolve("sys/kernel/uevent_seqnum"));
    assertThat(kernel.modules().at("[fs]", MODULE).name()).isEqualTo("first");
  }

  @Test
  void theCacheGivesNoAddressesThatTheKernelNowHides() {
    assertThat(kernel.code()).isNotNull();
    assertThat(kernel.modules().isEmpty()).isFalse();
    list((ownSymbols(0) + MODULES).replaceAll("(?m)^\\w{16}", "0".repeat(16)));
    assertThat(kernel.code()).isNull();
    assertThat(kernel.modules().isEmpty()).isTrue();
  }

  @Test
  void thisMachinesKernelIsNamedAsByItsWholeList() {
    KernelCode code = new RunningKernel("", DiskCache.NONE).code();
    assumeTrue(code != null, "the kernel hides its addresses");
    Kallsyms whole = new Kallsyms(TextTable.read(TreePath.local("/proc/kallsyms")));
    long start = code.addressOf("_stext");
    for (long at : new Random(1).longs(2000, start, start + (4 << 20)).toArray()) {
      assertThat(code.at(at)).isNotNull().isEqualTo(whole.at(Kallsyms.CORE, at));
    }
  }

  private void list(String text) {
    Tools.write(root, "proc/kallsyms", text);
  }
}
