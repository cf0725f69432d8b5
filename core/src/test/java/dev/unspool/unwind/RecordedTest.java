package dev.unspool.unwind;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.analysis.Analysis;
import dev.unspool.base.MappedFile;
import dev.unspool.elf.Binary;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.perfdata.PerfData;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.stack.SampledStack;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs whose call graphs are known, recorded by perf. */
class RecordedTest {
  private static final String CHAIN =
      "(((((((leaf )?floating )?wrapped )?dynamic )?aligned )?large )?choose )?endless main ";
  private static final String START = "((lib|\\w*libc_start\\w*) )+_start root";
  private static final String BARE = " -fno-asynchronous-unwind-tables -fno-unwind-tables";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gcc -O2",
        "gcc -O2 -static",
        "gcc -O2 -g -gz" + BARE,
        "gcc -O2" + BARE,
        "gcc -O0" + BARE,
        "gcc -O2 -Wa,--gsframe",
        "clang -O2 -fuse-ld=lld" + BARE,
        "musl-gcc -O2 -static" + BARE,
        "i686-linux-gnu-gcc -O2 -static -fno-pic" + BARE
      })
  void everyStackIsWholeAndTrue(String compiler) throws IOException {
    Built program = Built.from(folder, compiler, "shapes.c");
    if (compiler.contains("sframe")) {
      sh(folder, "objcopy -R .eh_frame -R .eh_frame_hdr program 2>/dev/null");
      program = new Built(program.path);
    }
    List<String> stacks =
        startingIn("handler|leaf|floating|wrapped|dynamic|aligned|large|choose", program);
    assertThat(stacks).hasSizeGreaterThan(50).anyMatch(stack -> stack.startsWith("handler"));
    // Between setting its frame pointer and saving the old sp, a realigned frame may stay cut.
    String cut = compiler.contains(BARE) ? "(handler \\S+ )?aligned large no-table" : "";
    assertThat(stacks.stream().filter(stack -> !stack.matches("(handler \\S+ )?" + CHAIN + START)))
        .hasSizeLessThanOrEqualTo(stacks.size() / 50)
        .allMatch(stack -> stack.matches(cut));
  }

  @ParameterizedTest
  @ValueSource(strings = {"gcc -O2 -pthread", "musl-gcc -O2 -static"})
  void generatedCodeIsCrossedOnTheWayToAThreadsStart(String compiler) throws IOException {
    assertThat(startingIn("leaf", Built.from(folder, compiler, "generated.c")))
        .hasSizeGreaterThan(50)
        .allMatch(stack -> stack.matches("leaf jit middle jit outer (lib lib|start _*clone) root"));
  }

  @Test
  void aStrippedGoProgramIsUnwoundByItsOwnTable() throws IOException {
    require("go");
    write(
        folder,
        "main.go",
        """
        package main
        var sink int
        func leaf() { for i := 0; i < 100000000; i++ { sink += i } }
        func middle() { leaf(); sink++ }
        func main() { middle() }
        """);
    sh(folder, "go build -gcflags=-l -o named main.go && strip -o program named");
    assertThat(startingIn("main.leaf", new Built(folder.resolve("named"))))
        .hasSizeGreaterThan(50)
        .allMatch(
            stack ->
                stack.matches(
                    "main.leaf main.middle main.main runtime.main runtime.goexit\\S* root"));
  }

  private List<String> startingIn(String functions, Built program) throws IOException {
    require("perf");
    sh(
        folder,
        "perf record -q -N --no-bpf-event -e cpu-clock:u -c 200000 --call-graph dwarf,16384"
            + " ./program");
    PerfData data = PerfData.of(MappedFile.open(folder.resolve("perf.data")));
    Analysis analysis = new Analysis(data, BinaryFinder.local(), null, null);
    List<String> stacks = new ArrayList<>();
    analysis.run(
        StackOptions.WHOLE,
        SampleFilter.ALL,
        sample -> {
          StringBuilder stack = new StringBuilder();
          SampledStack frames = sample.stack();
          for (int i = 0; i < frames.depth(); i++) {
            Binary binary = analysis.binaries().get(frames.binary(i));
            long offset = frames.relative(i) - (frames.isReturn(i) ? 1 : 0);
            String other = binary.kind() == Binary.Kind.JIT ? "jit" : "lib";
            boolean isOwn = binary.name().endsWith("/program");
            stack.append(isOwn ? program.name(program.file.addressOf(offset)) : other).append(' ');
          }
          stacks.add(stack + sample.end().label());
        },
        _ -> {});
    // A signal may also arrive within the C library, where the test knows no callers.
    String known = "(handler \\S+ )?(" + functions.replace("handler|", "") + "|endless) .*";
    return stacks.stream()
        .filter(stack -> stack.matches(known) || stack.matches("handler (\\S+ )?\\S+"))
        .toList();
  }
}
