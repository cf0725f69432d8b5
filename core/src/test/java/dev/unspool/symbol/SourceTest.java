package dev.unspool.symbol;

import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.stack.Definition;
import dev.unspool.stack.SourceFrame;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inline chains, files and lines at every address of a program, against llvm-symbolizer. */
class SourceTest {
  private static final String HEADER =
      """
      #define INLINE inline __attribute__((always_inline))
      extern volatile int sink;
      __attribute__((cold)) void complain(int);
      namespace shapes {
      template <class T> struct Box {
        T side;
        INLINE T area() const { if (side < 0) complain(side); return side * sink; }
        T volume() const;
      };
      template <class T> INLINE T Box<T>::volume() const {
        T sum = 0;
        for (int i = 0; i < side; i++) sum += area() + (sink ? area() : 2);
        return sum;
      }
      }
      """;
  private static final String FIRST =
      """
      #include "box.h"
      volatile int sink;
      void complain(int x) { sink = x; }
      int discarded(int x) { return shapes::Box<int>{x}.volume(); }
      int second(long);
      int main(int count, char **) {
        auto twice = [](int x) __attribute__((noinline)) { return 2 * shapes::Box<int>{x}.area(); };
        return shapes::Box<int>{count}.volume() + twice(count) + second(count);
      }
      """;
  private static final String SECOND =
      """
      #include "box.h"
      static INLINE int both(long x) { return shapes::Box<long>{x}.volume() + shapes::Box<int>{sink}.volume(); }
      int second(long x) { return both(x) + 1; }
      """;

  @TempDir Path dir;

  @BeforeEach
  void writeSources() throws IOException {
    Tools.require("llvm-symbolizer", "llvm-objcopy");
    Tools.write(Files.createDirectory(dir.resolve("include")), "box.h", HEADER);
    Tools.write(dir, "a.cc", FIRST);
    Tools.write(dir, "b.cc", SECOND);
  }

  /** The last column rearranges the debug information, which must then still say the same. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gcc   | -gdwarf-2 -gstrict-dwarf      | true
          gcc   | -gdwarf-3 -O0                 | true
          gcc   | -gdwarf-4 -fuse-ld=gold       | true
          gcc   | -gdwarf-5 -gdwarf64           | true
          gcc   | -flto                         | true
          gcc   | -fdebug-types-section         | objcopy --compress-debug-sections=zlib p
          gcc   | -g                            | objcopy --compress-debug-sections=zlib-gnu p
          gcc   | -g                            | objcopy --compress-debug-sections=zstd p
          gcc   | -g                            | objcopy --only-keep-debug p d && objcopy -S --add-gnu-debuglink=d p
          gcc   | -g                            | dwz p
          gcc   | -g                            | cp p q && dwz -m common p q && rm q
          gcc   | -g                            | cp p q && dwz -5 -m common p q && rm q
          gcc   | -gdwarf-4 -gsplit-dwarf       | true
          gcc   | -gdwarf-4 -gsplit-dwarf       | dwp -e p && rm *.dwo
          gcc   | -gdwarf-5 -gsplit-dwarf       | true
          clang | -gdwarf-2                     | true
          clang | -gdwarf-4 -fuse-ld=lld        | true
          clang | -gdwarf-5 -fuse-ld=lld        | true
          clang | -mllvm -minimize-addr-in-v5=Form | true
          clang | -fdebug-info-for-profiling    | true
          clang | -gdwarf-4 -gsplit-dwarf       | true
          clang | -gdwarf-5 -gsplit-dwarf       | true
          clang | -gdwarf-5 -gsplit-dwarf       | llvm-dwp -e p -o p.dwp && rm *.dwo
          clang | --target=i686-linux-gnu       | true
          clang | --target=aarch64_be-linux-gnu -fuse-ld=lld | true
          clang | --target=thumbv7-linux-gnueabihf -fuse-ld=lld | true
          """)
  void agreesWithLlvm(String compiler, String flags, String rearrange) throws IOException {
    Tools.require(compiler, "ld.lld", "ld.gold");
    for (String tool : List.of("dwz", "llvm-dwp")) {
      if (rearrange.contains(tool)) {
        Tools.require(tool);
      }
    }
    // llvm-symbolizer misreads some of gcc's split units, so it is given the same code unsplit.
    String unsplit = flags.replace("-gsplit-dwarf", "");
    build(compiler, unsplit, compiler, unsplit);
    List<String> expected = reference();
    if (flags.contains("-gsplit-dwarf")) {
      build(compiler, flags, compiler, flags);
    }
    sh(dir, rearrange);
    assertThat(chains()).containsExactlyElementsOf(expected);
  }

  @Test
  void threadsThatShareAUnitGetWhatOneAloneGets() throws IOException {
    Tools.require("gcc");
    build("gcc", "-flto", "gcc", "-flto");
    long[] addresses = addresses();
    var alone = LongStream.of(addresses).mapToObj(new Program(dir.resolve("p"))::source).toList();
    for (int round = 0; round < 20; round++) {
      Program shared = new Program(dir.resolve("p"));
      assertThat(LongStream.of(addresses).parallel().mapToObj(shared::source).toList())
          .isEqualTo(alone);
    }
  }

  /** llvm-symbolizer reads neither, so it is given the same code with the usual information. */
  @Test
  void readsAddressesAsExpressionsAndTheDraftOfDwarf6() throws IOException {
    Tools.require("clang");
    build("clang", "-gdwarf-5", "clang", "-gdwarf-5");
    List<String> expected = reference();
    setVersionOfFirstUnit(6);
    assertThat(chains()).containsExactlyElementsOf(expected);

    String flags = "-gdwarf-5 -mllvm -minimize-addr-in-v5=Expressions";
    build("clang", flags, "clang", flags);
    assertThat(chains()).containsExactlyElementsOf(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -g            | true                                         |
          -gsplit-dwarf | rm a.dwo                                     | /a.dwo, and neither
          -g            | cp p q && dwz -m common p q && rm common     | common, which was not found
          -g            | objcopy -R .debug_abbrev p                   | it is damaged (
          -g            | objcopy -R .debug_line p                     | it is damaged (
          -g            | objcopy -R .debug_str p                      | it is damaged (
          -g            | objcopy -R .debug_info p                     | without .debug_info
          """)
  void whatCannotBeReadIsToldOnce(String flags, String harm, String cause) throws IOException {
    Tools.require("gcc", harm.contains("dwz") ? "dwz" : "objcopy");
    build("gcc", flags, "gcc", flags);
    sh(dir, harm);
    if (cause == null) {
      assertThat(warnings()).isEmpty();
    } else {
      assertThat(warnings()).singleElement().asString().contains(dir + "/p", cause);
    }
  }

  @Test
  void aLaterVersionIsNotCalledDamage() throws IOException {
    Tools.require("gcc");
    build("gcc", "", "gcc", "");
    setVersionOfFirstUnit(7);
    assertThat(warnings()).singleElement().asString().contains("it uses DWARF version 7");
  }

  private void setVersionOfFirstUnit(int version) throws IOException {
    byte[] bytes = Files.readAllBytes(dir.resolve("p"));
    bytes[(int) ElfFile.open(dir.resolve("p")).section(".debug_info").offset() + 4] =
        (byte) version;
    Files.write(dir.resolve("p"), bytes);
  }

  private List<String> warnings() throws IOException {
    Program program = new Program(dir.resolve("p"));
    assertThat(program.symbolizer.debugWarnings()).as("before any is needed").isEmpty();
    LongStream.of(addresses()).forEach(program::source);
    return program.symbolizer.debugWarnings();
  }

  @Test
  void decidesTheVersionAndTheIndexPerUnit() throws IOException {
    Tools.require("gcc", "clang");
    build("gcc", "-gdwarf-3", "clang", "-gdwarf-5");
    assertThat(chains()).containsExactlyElementsOf(reference());
  }

  /** The linker points its description at address 0, from where it reaches over the live code. */
  @Test
  void discardedCodeNamesNothing() throws IOException {
    Tools.require("gcc");
    build("gcc", "", "gcc", "");
    List<String> expected = reference();
    Tools.write(dir, "a.cc", FIRST + "void huge() { asm(\".skip 65536\"); }");
    build("gcc", "", "gcc", "");
    assertThat(chains()).containsExactlyElementsOf(expected);
  }

  @Test
  void inlinesAreTheSameFunctionsWithTheirDeclarations() throws IOException {
    Tools.require("gcc");
    build("gcc", "", "gcc", "");
    Program program = new Program(dir.resolve("p"));
    List<SourceFrame> all = new ArrayList<>();
    for (long address : addresses()) {
      long relative = program.relative(address);
      List<SourceFrame> inlines = program.symbolizer.inlines(program.binary, relative);
      assertThat(inlines.stream().map(SourceFrame::function).toList())
          .isEqualTo(
              program.source(address).stream()
                  .map(SourceFrame::function)
                  .filter(Objects::nonNull)
                  .toList());
      all.addAll(inlines);
    }
    assertThat(all)
        .contains(
            new SourceFrame("main", null, 0, 0, 6, Definition.EXTERNAL),
            new SourceFrame("_ZNK6shapes3BoxIiE6volumeEv", null, 0, 0, 10, Definition.EXTERNAL));
  }

  @Test
  void aSplitFileOfAnotherBuildGivesLinesButNoFunctions() throws IOException {
    Tools.require("gcc");
    build("gcc", "-gsplit-dwarf", "gcc", "-gsplit-dwarf");
    sh(dir, "cp b.dwo a.dwo");
    assertThat(new Program(dir.resolve("p")).source(Program.address(dir.resolve("p"), "main")))
        .containsExactly(new SourceFrame(null, dir + "/a.cc", 6, 0, 0));
  }

  @Test
  void damageAnywhereThrowsNothing() throws IOException {
    Tools.require("gcc", "clang");
    build("gcc", "-gdwarf-4", "clang", "-gdwarf-5");
    byte[] intact = Files.readAllBytes(dir.resolve("p"));
    List<Section> sections =
        ElfFile.open(dir.resolve("p")).sections().stream()
            .filter(section -> !section.isLoaded() && section.size() > 0)
            .toList();
    long[] addresses = addresses();
    Random random = new Random(1);
    int answers = 0;
    for (int round = 0; round < 300; round++) {
      byte[] damaged = intact.clone();
      Section section = sections.get(random.nextInt(sections.size()));
      for (int i = 0; i < 4; i++) {
        damaged[(int) (section.offset() + random.nextLong(section.size()))] =
            (byte) random.nextInt();
      }
      Program program = new Program(Files.write(dir.resolve("damaged" + round), damaged));
      for (int i = 0; i < addresses.length; i += 16) {
        program.name(addresses[i]);
        answers += program.source(addresses[i]).size();
      }
    }
    assertThat(answers)
        .as("what is intact is still used")
        .isGreaterThan(300 * addresses.length / 16);
  }

  private void build(String compiler, String flags, String otherCompiler, String otherFlags) {
    String common = " -g -O2 -fPIE -fno-exceptions -ffunction-sections -Iinclude ";
    sh(dir, compiler + common + flags + " -c a.cc");
    sh(dir, otherCompiler + common + otherFlags + " -c b.cc");
    sh(dir, compiler + common + flags + " a.o b.o -o p -nostdlib -pie -Wl,--gc-sections,-e,main");
  }

  private long[] addresses() throws IOException {
    Section text = ElfFile.open(dir.resolve("p")).section(".text");
    return LongStream.range(text.address(), text.address() + text.size()).toArray();
  }

  private List<String> chains() throws IOException {
    Program program = new Program(dir.resolve("p"));
    return LongStream.of(addresses()).mapToObj(address -> spell(program.source(address))).toList();
  }

  private static String spell(List<SourceFrame> chain) {
    return chain.stream()
        .map(
            frame ->
                Objects.toString(frame.function(), "??")
                    + "\n"
                    + Objects.toString(frame.file(), "??")
                    + ":"
                    + frame.line()
                    + (frame.discriminator() == 0
                        ? ""
                        : " (discriminator " + frame.discriminator() + ")"))
        .collect(Collectors.joining("\n"));
  }

  /** Without a symbol table, so that the outermost name is DWARF's too. */
  private List<String> reference() throws IOException {
    String input =
        LongStream.of(addresses())
            .mapToObj(address -> address + "\n")
            .collect(Collectors.joining());
    Tools.write(dir, "addresses", input);
    sh(dir, "llvm-objcopy --strip-all --keep-section='.debug_*' p bare");
    String output =
        sh(dir, "llvm-symbolizer --obj=bare --no-demangle --output-style=GNU -a <addresses");
    List<String> chains = new ArrayList<>();
    for (String chain : output.split("(?m)^0x.*\n", -1)) {
      chains.add(chain.equals("??\n??:0\n") ? "" : chain.strip());
    }
    assertThat(chains).as("calls inlined two deep").anyMatch(chain -> chain.lines().count() >= 6);
    return chains.subList(1, chains.size());
  }
}
