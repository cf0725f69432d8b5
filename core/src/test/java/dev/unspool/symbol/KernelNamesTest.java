package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.TreePath;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.stack.Definition;
import dev.unspool.stack.SourceFrame;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelNamesTest {
  private static final long TEXT = 0xffffffff81000000L;
  private static final long MODULE = 0xffffffffc0000000L;
  private static final long SLIDE = 0x200000;
  private static final String BUILD = "0123456789abcdef";
  private static final String KALLSYMS =
      """
      0000000000000000 A fixed_percpu_data
      ffffffff81000000 T _text
      ffffffff81000000 T startup_64
      ffffffff81000100 t schedule
      ffffffff81000140 t $x
      ffffffff81000200 T _etext
      ffffffffc0000080 t second\t[my_fs]
      ffffffffc0000000 t first\t[my_fs]
      ffffffffc0000040 t intruder\t[other]
      ffffffffc0100000 t bpf_prog_0123456789abcdef_filter\t[bpf]
      """;
  private static final String CODE =
      """
      volatile int sink;
      static inline __attribute__((always_inline)) void poke(void) { sink = 1; }
      __attribute__((section(".init.text"))) void init(void) { sink = 2; }
      void _text(void) { sink = 3; }
      __attribute__((section(".text.late"), aligned(256))) void late(void) { poke(); }
      """;

  @TempDir Path dir;
  private Binaries binaries;
  private Symbolizer symbolizer;
  private Binary kernel;

  @BeforeEach
  void meetAKernelThatIsNotRunning() {
    BinaryFinder finder =
        new BinaryFinder(TreePath.ROOT, List.of(TreePath.local(dir.toString())), true);
    binaries = new Binaries(finder);
    symbolizer = new Symbolizer(finder);
    kernel = binaries.intern(Binary.Kind.KERNEL, "[kernel.kallsyms]", new BuildId(BUILD), 0, -1);
    symbolizer.kernel().added(kernel, 1, -2);
  }

  @Test
  void readsTheKernelAndItsModulesFromTheCache() throws IOException {
    Path folder = Files.createDirectories(dir.resolve(".build-id/01/23456789abcdef"));
    Tools.write(folder, "kallsyms", KALLSYMS);
    symbolizer.kernel().loaded(new KernelSource(null, null, "_text", TEXT));
    Binary module = module("/absent/my-fs.ko.xz");
    assertThat(symbolizer.symbol(module, MODULE + 0x50))
        .isEqualTo(new Symbol("first", MODULE, 0x80, ""));
    assertThat(symbolizer.symbol(kernel, TEXT + 1).name()).isEqualTo("startup_64");
    assertThat(symbolizer.symbol(kernel, TEXT + 0x150))
        .isEqualTo(new Symbol("schedule", TEXT + 0x100, 0x100, ""));
    assertThat(symbolizer.symbol(kernel, TEXT - 1)).isNull();
    assertThat(symbolizer.symbol(kernel, TEXT + 0x10000)).isNull();
  }

  @Test
  void aListFromAnotherBootNamesTheKernelButNoModule() {
    String list = Tools.write(dir, "list", KALLSYMS).toString();
    symbolizer.kernel().loaded(new KernelSource(TreePath.local(list), null, "_text", TEXT + SLIDE));
    assertThat(symbolizer.symbol(kernel, TEXT + SLIDE + 0x100))
        .isEqualTo(new Symbol("schedule", TEXT + SLIDE + 0x100, 0x100, ""));
    assertThat(symbolizer.symbol(module("[my_fs]"), MODULE)).isNull();
  }

  @Test
  void onlyAListThatTheUserNamesTellsOfBpfPrograms() throws IOException {
    Path folder = Files.createDirectories(dir.resolve(".build-id/01/23456789abcdef"));
    String list = Tools.write(folder, "kallsyms", KALLSYMS).toString();
    symbolizer.kernel().loaded(new KernelSource(null, null, "_text", TEXT));
    assertThat(symbolizer.symbol(kernel, MODULE + 0x100010)).isNull();
    symbolizer.kernel().loaded(new KernelSource(TreePath.local(list), null, "_text", TEXT));
    assertThat(symbolizer.symbol(kernel, MODULE + 0x100010).name()).endsWith("_filter");
  }

  @Test
  void hiddenAddressesAndTheRunningKernelGiveNoNames() {
    symbolizer.kernel().loaded(new KernelSource(null, null, "_text", TEXT));
    assertThat(symbolizer.symbol(kernel, TEXT + 0x100)).isNull();
    Path hidden = Tools.write(dir, "list", KALLSYMS.replaceAll("(?m)^\\w{16}", "0".repeat(16)));
    symbolizer
        .kernel()
        .loaded(new KernelSource(TreePath.local(hidden.toString()), null, "_text", 0));
    assertThat(symbolizer.symbol(kernel, 0x100)).isNull();
  }

  @Test
  void aBpfProgramIsNamedByItsAnnouncement() {
    Binary program = module("bpf_prog_1_filter");
    symbolizer.kernel().added(program, MODULE + 0x4000, 0x1000); // loaded a second time
    assertThat(symbolizer.symbol(program, MODULE + 0x4008).start()).isEqualTo(MODULE + 0x4000);
    assertThat(symbolizer.symbol(program, MODULE + 8))
        .isEqualTo(new Symbol("bpf_prog_1_filter", MODULE, 0x1000));
  }

  @Test
  void aVmlinuxOfTheRecordedBuildGivesNamesAndInlines() {
    Tools.require("gcc");
    Tools.write(dir, "k.c", CODE);
    String link = "gcc -g -O2 -static -nostdlib k.c -o $1 -Wl,-e,init,--build-id=0x$2";
    sh(dir, link, "vmlinux", BUILD);
    sh(dir, link, "other", "ffff");
    Path vmlinux = dir.resolve("vmlinux");
    long late = TEXT + Program.address(vmlinux, "late") - Program.address(vmlinux, "_text");
    symbolizer
        .kernel()
        .loaded(new KernelSource(null, TreePath.local(vmlinux.toString()), "_text", TEXT));
    assertLate(kernel, late);
    symbolizer
        .kernel()
        .loaded(new KernelSource(null, TreePath.local(dir + "/other"), "_text", TEXT));
    assertThat(symbolizer.symbol(kernel, late)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "gcc, true, m.ko",
    "gcc, xz m.ko, m.ko.xz",
    "gcc, zstd m.ko, m.ko.zst",
    "gcc -gz, gzip m.ko, m.ko.gz",
    "i686-linux-gnu-gcc -fno-pic, true, m.ko",
    "aarch64-linux-gnu-gcc, true, m.ko",
    "arm-linux-gnueabihf-gcc, true, m.ko"
  })
  void aModuleFileIsLaidOutAndRelocated(String compiler, String pack, String file) {
    Tools.require(compiler.split(" ", -1)[0], pack.split(" ", -1)[0]);
    Tools.write(dir, "k.c", CODE);
    sh(dir, compiler + " -g -O2 -c k.c -o m.ko && " + pack);
    assertLate(module(dir + "/" + file), MODULE + 256);
  }

  @Test
  void kallsymsCorrectsTheLayoutOfAModule() {
    Tools.require("gcc");
    Tools.write(dir, "k.c", CODE);
    sh(dir, "gcc -g -O2 -c k.c -o m.ko");
    Path list = Tools.write(dir, "list", "ffffffffc0000800 t late\t[m]\n");
    symbolizer.kernel().loaded(new KernelSource(TreePath.local(list.toString()), null, "_text", 0));
    assertLate(module(dir + "/m.ko"), MODULE + 0x800);
  }

  private void assertLate(Binary binary, long address) {
    assertThat(symbolizer.symbol(binary, address))
        .extracting(Symbol::name, Symbol::start)
        .containsExactly("late", address);
    assertThat(symbolizer.source(binary, address))
        .containsExactly(
            new SourceFrame("poke", dir + "/k.c", 2, 0, 2, new Definition(dir + "/k.c", 0)),
            new SourceFrame("late", dir + "/k.c", 5, 0, 5, Definition.EXTERNAL));
  }

  private Binary module(String name) {
    Binary module = binaries.intern(Binary.Kind.MODULE, name, null, 0, -1);
    symbolizer.kernel().added(module, MODULE, 0x1000);
    return module;
  }
}
