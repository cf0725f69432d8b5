package dev.unspool.cli;

import static dev.unspool.cli.Subject.RECORD;
import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options of record that concern the attributes of events. */
class RecordAttributesTest {
  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    Subject.build(folder);
  }

  /** What the attribute of the first event has among some fields and bits. */
  private static List<String> attributes(String tool, String options, String wanted) {
    String line =
        tool + " record -q -N --no-bpf-event -e cpu-clock " + options + " true; perf evlist -v";
    return Pattern.compile("\\b(" + wanted + ")\\b(: \\w+)?")
        .matcher(sh(folder, line).lines().findFirst().orElseThrow())
        .results()
        .map(MatchResult::group)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          --all-user --switch-events -P -c 99999; exclude_(user|kernel)|context_switch|PERIOD
          --all-kernel --namespaces --data-mmap; exclude_(user|kernel)|namespaces|mmap_data
          --call-graph fp --user-callchains; exclude_callchain_\\w+
          --call-graph fp --kernel-callchains; exclude_callchain_\\w+
          -R --code-page-size --sample-identifier --transaction; RAW|CPU|CODE_PAGE_SIZE|IDENTIFIER|TRANSACTION
          --user-regs=sp,ip -I; REGS_\\w+|sample_regs_\\w+
          """)
  void anOptionAsksForWhatPerfsDoes(String options, String fields) {
    requireRoot(folder);
    assertThat(attributes("unspool", options, fields))
        .isNotEmpty()
        .isEqualTo(attributes("perf", options, fields));
  }

  @Test
  void hotspotsCommandLineGivesSwitchesOnceEach() {
    String switches =
        " sleep 0.05; perf script --show-switch-events | grep -o 'SWITCH [A-Z]*' | uniq -c";
    for (String more :
        List.of("--call-graph dwarf,8192 --sample-cpu --aio -z -m 8M", "--off-cpu")) {
      assertThat(sh(folder, RECORD + "-q --switch-events " + more + switches).lines())
          .hasSizeGreaterThan(1)
          .allMatch(line -> line.matches(" *1 SWITCH (IN|OUT)"));
    }
  }

  @Test
  void registersAreStoredBesideWholeStacksButNoStackBytes() {
    sh(folder, RECORD + "-g --user-regs ./subject deep 2 50");
    assertThat(sh(folder, "perf evlist -v")).contains("REGS_USER").doesNotContain("STACK_USER");
    for (String tool : List.of("perf", "unspool")) {
      assertThat(sh(folder, tool + " script -F ip,sym,uregs"))
          .contains("descend", "_start", "SP:0x");
    }
  }

  @Test
  void theRecorderCanLeaveItselfOut() {
    String line =
        "sh -c 'echo $$ >pid; exec "
            + RECORD
            + "-F 10000 -e cpu-clock -p $$ %s sleep 0.3';"
            + " unspool script -F pid | grep -cw $(cat pid) || true";
    assertThat(sh(folder, line.formatted("")).strip()).isNotEqualTo("0");
    assertThat(sh(folder, line.formatted("--exclude-perf")).strip()).isEqualTo("0");
  }

  @Test
  void aFilterPassesOnlyWhatItSelects() {
    assumeTrue(
        Files.isReadable(Path.of("/sys/kernel/tracing/events/syscalls")), "no readable tracefs");
    String record = RECORD + "-e syscalls:sys_enter_write ";
    String writes = " sh -c 'printf 1; printf 12345; printf 123456789' >/dev/null";
    assertThat(
            sh(
                    folder,
                    record + "--filter 'count > 1' --filter 'count < 9'" + writes + "; perf script")
                .lines())
        .singleElement()
        .asString()
        .containsPattern("count(: 0x0+|=)5");
    Result refused = run(folder, record + "--filter 'size > 1'" + writes);
    assertThat(refused.status()).isOne();
    assertThat(refused.err()).contains("'size > 1'", "fd, buf, count");
    assertThat(run(folder, RECORD + "-e cs --filter 'a > 1' true").err())
        .contains("must follow a tracepoint");
  }

  @Test
  void aBpfProgramThatWasLoadedEarlierHasItsName() {
    requireRoot(folder);
    write(
        folder,
        "bpf.c",
        """
        #include <linux/bpf.h>
        #include <stdlib.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int main(int count, char **words) {
          static struct bpf_insn code[4000];
          for (int i = 0; i < 3999; i++) code[i] = (struct bpf_insn){BPF_ALU64 | (i ? BPF_MUL : BPF_MOV), .imm = 3};
          code[3999].code = BPF_JMP | BPF_EXIT;
          union bpf_attr load = {.prog_type = BPF_PROG_TYPE_SOCKET_FILTER, .insn_cnt = 4000,
              .insns = (long)code, .license = (long)"", .prog_name = "earlier"};
          static char packet[64];
          union bpf_attr run = {.test = {.prog_fd = 9, .data_in = (long)packet, .data_size_in = 64, .repeat = 20000}};
          if (count == 1) return syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof run) != 0;
          return dup2(syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof load), 9) < 0 ? 77 : execvp(words[1], words + 1);
        }
        """);
    Result recorded = run(folder, "gcc -o bpf bpf.c && ./bpf " + RECORD + "-e cpu-clock ./bpf");
    assumeTrue(recorded.status() != 77, "this kernel loads no BPF programs");
    for (String tool : List.of("perf", "unspool")) {
      assertThat(sh(folder, tool + " script -F ip,sym"))
          .containsPattern("bpf_prog_\\p{XDigit}{16}_earlier");
    }
  }
}
