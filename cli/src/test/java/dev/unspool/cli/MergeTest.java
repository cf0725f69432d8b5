package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.input.AggregateOptions;
import dev.unspool.input.Input;
import dev.unspool.input.InputMerger;
import dev.unspool.input.SearchPaths;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Selection;
import dev.unspool.profile.Weight;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeTest {
  private static final String REPORT = "unspool report -q -U -g folded,0,count -s comm,sym -n -i ";

  @TempDir static Path folder;

  @BeforeAll
  static void record() {
    Subject.build(folder);
    sh(
        folder,
        "mkdir -p in/sub; for name in a sub/b; do %s -g -o in/$name ./subject threads 150; done"
            .formatted(Subject.RECORD));
  }

  private static String sorted(String line) {
    return sh(folder, line + " | tr -s ' ' | sort");
  }

  @Test
  void aMergedProfileIsReportedLikeItsRecording() {
    sh(folder, "unspool merge in/a -o a.pb.gz");
    assertThat(sorted(REPORT + "a.pb.gz")).contains("burn").isEqualTo(sorted(REPORT + "in/a"));
  }

  @Test
  void filesFoldersListsAndPackedInputsGiveTheSame() {
    require("zstd");
    sh(
        folder,
        """
        set -e
        unspool merge in -o whole
        zstd -qc in/sub/b >b.zst
        printf 'b.zst\\r\\n\\r\\n' | unspool merge --list - in/a -o listed
        cmp whole listed
        """);
  }

  @Test
  void namingCanWaitForTheMachineWithTheFiles() {
    sh(folder, "unspool merge --no-names in -o bare && unspool merge in -o named");
    assertThat(sh(folder, "zcat bare")).doesNotContain("burn");
    assertThat(sorted(REPORT + "bare")).isEqualTo(sorted(REPORT + "named"));

    sh(folder, "mkdir empty store; cp subject store");
    assertThat(sh(folder, REPORT + "named --symfs empty")).contains("burn");
    assertThat(run(folder, "unspool report -i bare --symfs empty").err()).contains("subject");
    sh(folder, "unspool merge bare --symfs empty --debug-dir store -o later");
    assertThat(sh(folder, REPORT + "later --symfs empty")).contains("burn");
  }

  @Test
  void anUnreadableInputIsNamedAndSkippedOrFatal() {
    sh(folder, "cp -r in mixed; head -c 60 in/a >mixed/cut; unspool merge in -o good");
    Tools.Result lenient = run(folder, "unspool merge mixed absent -o mixed/sum");
    assertThat(lenient.err()).contains("mixed/cut", "absent", "from 2 of 4 inputs; 2 skipped");
    sh(folder, "unspool merge mixed -o mixed/sum; cmp good mixed/sum");

    Tools.Result strict = run(folder, "unspool merge --strict mixed -o never");
    assertThat(strict.status()).isOne();
    assertThat(strict.err()).contains("mixed/cut");
    assertThat(folder.resolve("never")).doesNotExist();
    assertThat(run(folder, "unspool merge mixed -o mixed/a").err()).contains("replace a recording");
  }

  @Test
  void aFileCountsOnceHoweverItIsSpelled() {
    sh(folder, "mkdir once; cd once; echo 'a;b 5' >f; ln f hard; ln -s f soft; cp f copy");
    String list = "printf '\\xef\\xbb\\xbfonce/f \\r./once//f\\n'";
    assertThat(run(folder, list + " | unspool merge --list - once $PWD/once/soft -o sum").err())
        .contains("repeats left out: 5", "from 2 of 2 inputs");
    assertThat(sh(folder, "unspool export -i sum")).isEqualTo("a;b 10\n");
  }

  @Test
  void anInputThatWouldOverflowATotalIsSkippedWhole() {
    sh(folder, "echo 'a;b 5' >light; printf 'c 1\\nd %s\\n' $1 >heavy", Long.MAX_VALUE - 3);
    assertThat(run(folder, "cp light copy; unspool merge light heavy copy -o fits").err())
        .contains("skipped: cannot add heavy", "63 bits", "from 2 of 3 inputs");
    assertThat(sh(folder, "unspool export --format folded -i fits")).isEqualTo("a;b 10\n");
  }

  @Test
  void aProfileWhoseOwnTotalOverflowsIsRefused() {
    String heavy = "\\x12\\x0a\\x10" + "\\x80".repeat(8) + "\\x40"; // a sample of 2^62
    String types = "\\x0a\\x02\\x08\\x01\\x32\\x00\\x32\\x03cpu";
    assertThat(sh(folder, "printf $1 | unspool export", types + heavy))
        .endsWith(" " + (1L << 62) + "\n");
    assertThat(run(folder, "printf $1 | unspool export", types + heavy + heavy).err())
        .contains("the total of cpu is past the limit of 63 bits");
  }

  @Test
  void standardOutputIsWrittenWhereItStandsAndIsNoInput() {
    sh(folder, "mkdir parts; echo 'a;b 5' >parts/one; unspool merge parts -o one; echo x >x");
    assertThat(run(folder, "cp x parts/log; unspool merge parts -o - >>parts/log").err())
        .contains("wrote standard output", "from 1 of 1 inputs");
    sh(folder, "cat x one | cmp - parts/log");
  }

  @Test
  void aFaultInStandardInputIsQuotedAsItIs() {
    assertThat(run(folder, "printf 'a;b 1\\nmy-loop;c\\n' | unspool merge - -o never").err())
        .contains("cannot read standard input: line 2 (\"my-loop;c\")");
  }

  @Test
  void pprofReadsAMergedProfileAndAnExportWithTheSameTotal() {
    require("go");
    String report = sh(folder, "unspool report -i in/a");
    long total = Subject.number("Event count \\(approx.\\): (\\d+)", report);
    sh(folder, "unspool merge in/a -o m.pb.gz; unspool export --format pprof -i in/a -o e.pb.gz");
    for (String file : new String[] {"m.pb.gz", "e.pb.gz"}) {
      String top = sh(folder, "go tool pprof -top -unit ns " + file);
      assertThat(Subject.number("of (\\d+)\\w* total", top)).isEqualTo(total);
      assertThat(top).contains("burn");
    }
    assertThat(sh(folder, "go tool pprof -tags e.pb.gz 2>&1")).contains("worker", "tid");

    // What pprof has rewritten is another tool's profile, and still has the same weights.
    sh(folder, "go tool pprof -proto m.pb.gz m.pb.gz >twice");
    assertThat(sh(folder, "unspool report -i twice")).contains("(approx.): " + 2 * total, "burn");
  }

  @Test
  void aProfileOfGosRuntimeIsRead() {
    require("go");
    Tools.write(
        folder,
        "heap.go",
        """
        package main
        import ("os"; "runtime"; "runtime/pprof")
        var kept []byte
        func hoard() { kept = make([]byte, 1<<20) }
        func main() {
          runtime.MemProfileRate = 1
          hoard()
          runtime.GC()
          pprof.WriteHeapProfile(os.Stdout)
        }
        """);
    sh(folder, "go run heap.go >heap");
    assertThat(sh(folder, "unspool export --format folded -i heap -e inuse_space"))
        .contains("runtime.main;main.main;main.hoard 1048576\n");
  }

  /** It is of a loop in _start that calls inner, from {@code record -b --software-branches}. */
  @Test
  void version1KeepsItsBranchCounts() {
    Path stored =
        PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/version-1-branches.pb.gz");
    sh(folder, "unspool merge $1 -o branches", stored);
    for (Path file : List.of(stored, folder.resolve("branches"))) {
      Aggregate read =
          Input.open(file.toString(), new SearchPaths(null, List.of(), null, null, null, null))
              .read(
                  new AggregateOptions(
                      StackOptions.NONE, Selection.ALL, Set.of(AggregateOptions.Extra.BRANCHES)),
                  _ -> {});
      assertThat(edges(read, read.branches().branches))
          .containsExactly("1012>1027 30", "1022>1000 33", "1034>1022 33");
      BranchCounts.Rows ranges = read.branches().ranges;
      assertThat(edges(read, ranges))
          .containsExactly("1000>1012 30", "1022>1022 33", "1027>1034 30");
      Weight total = read.profile().weightOf(read.metrics().getFirst());
      assertThat(ranges.weight(0)).isEqualTo(30 * (total.period() / total.samples()));
    }
  }

  private static List<String> edges(Aggregate read, BranchCounts.Rows rows) {
    IntFunction<String> at = frame -> Long.toHexString(read.frames().address(frame));
    return IntStream.range(0, rows.size())
        .mapToObj(
            row -> at.apply(rows.from(row)) + ">" + at.apply(rows.to(row)) + " " + rows.count(row))
        .toList();
  }

  /** It is of a program with two static functions of one name, and of a stripped library. */
  @Test
  void version2KeepsWhereFunctionsAreDefined() {
    Path stored =
        PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/version-2-functions.pb.gz");
    assertThat(sh(folder, "unspool export --format folded -i $1", stored))
        .contains(";helper (a.c) ", ";helper (b.c) ", ";[libbare.so+0x1000] ");
    sh(folder, "unspool merge $1 -o again; cmp <(zcat $1) <(zcat again)", stored);
  }

  @Test
  void version1OpensWholeAndALaterOneIsRefused() {
    Path stored = PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/version-1.pb.gz");
    assertThat(sh(folder, "unspool export --format folded -i $1", stored))
        .contains("demo;_start;spin;inner 50000000");
    sh(
        folder,
        "unspool merge $1 -o again; cmp <(unspool export --format json -i $1 | grep -v $(basename $1)) <(unspool export --format json -i again | grep -v again)",
        stored);
    assertThat(run(folder, "zcat $1 | sed 's/version 1/version 3/' | unspool report", stored).err())
        .contains("version 3, which needs a later unspool");
  }

  @Test
  void theFilesOfPastInputsAreUnmapped() throws IOException {
    sh(folder, "mkdir mapped; cp in/a mapped/one; unspool archive -o mapped/two in/a");
    InputMerger merger =
        new InputMerger(
            SearchPaths.local(null, List.of(), null, null, null, null), StackOptions.WHOLE, true);
    for (String name : List.of("one", "two")) {
      assertThat(merger.add(folder + "/mapped/" + name).fault()).isNull();
    }
    assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(folder + "/mapped");
    assertThat(merger.result("both").profile().rowCount()).isPositive();
  }
}
