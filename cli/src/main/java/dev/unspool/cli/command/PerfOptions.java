package dev.unspool.cli.command;

import dev.unspool.cli.options.Option;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Every option that perf 6.1 or 7.2 has for its main commands. A comma joins two spellings. */
final class PerfOptions {
  static final String RECORD =
      "--affinity --aio --all-cgroups -a,--all-cpus --all-kernel --all-user --aux-sample"
          + " -b,--branch-any -j,--branch-filter --buildid-all --buildid-mmap --call-graph"
          + " -G,--cgroup --clang-opt --clang-path -k,--clockid --code-page-size"
          + " -z,--compression-level --control -c,--count -C,--cpu -d,--data --data-mmap"
          + " --data-page-size --debuginfod -D,--delay --dry-run -e,--event --exclude-perf"
          + " --filter -F,--freq -g --group -I,--intr-regs --kcore --kernel-callchains --latency"
          + " --max-size --mmap-flush -m,--mmap-pages --namespaces --no-bpf-event --no-buffering"
          + " -B,--no-buildid -N,--no-buildid-cache -i,--no-inherit -n,--no-samples"
          + " --num-thread-synthesize --off-cpu --off-cpu-thresh -o,--output --overwrite"
          + " --per-thread -P,--period --phys-data -p,--pid --proc-map-timeout -q,--quiet"
          + " -R,--raw-samples -r,--realtime --running-time --sample-cpu --sample-identifier"
          + " --sample-mem-info --setup-filter -S,--snapshot -s,--stat --strict-freq"
          + " --switch-events --switch-max-files --switch-output --switch-output-event --synth"
          + " --tail-synthesize --threads -t,--tid -T,--timestamp --timestamp-boundary"
          + " --timestamp-filename --transaction -u,--uid --user-callchains --user-regs"
          + " -v,--verbose --vmlinux -W,--weight";

  static final String STAT =
      "--affinity -a,--all-cpus --all-kernel --all-user --append -B,--big-num -G,--cgroup --control"
          + " -C,--cpu --cputype -D,--delay -d,--detailed -e,--event -x,--field-separator --filter"
          + " --for-each-cgroup -g,--group --hybrid-merge --interval-clear --interval-count"
          + " -I,--interval-print --iostat -j,--json-output --log-fd --metric-no-group"
          + " --metric-no-merge --metric-no-threshold --metric-only -M,--metrics -A,--no-aggr"
          + " --no-csv-summary -i,--no-inherit --no-merge -n,--null -o,--output --per-cache"
          + " --per-cluster --per-core --per-die --per-node --per-socket --per-thread"
          + " --percore-show-thread -p,--pid --pmu-filter --post --pre --quiet --record-tpebs"
          + " -r,--repeat --scale --smi-cost --summary -S,--sync --table --td-level -t,--tid"
          + " --timeout --topdown --tpebs-mode -T,--transaction -v,--verbose";

  static final String REPORT =
      "--addr2line --addr2line-style --asm-raw --branch-history -b,--branch-stack"
          + " -g,--call-graph --children -w,--column-widths -c,--comms -C,--cpu --demangle"
          + " --demangle-kernel --disable-order -M,--disassembler-style -d,--dsos"
          + " -D,--dump-raw-trace -x,--exclude-other -t,--field-separator -F,--fields -f,--force"
          + " --full-source-path --group --group-sort-idx --gtk --header --header-only"
          + " -U,--hide-unresolved -H,--hierarchy --ignore-callees --ignore-vmlinux --inline"
          + " -i,--input -G,--inverted --itrace --kallsyms --latency --max-stack --mem-mode"
          + " --mmaps -m,--modules --ns --objdump --parallelism -p,--parent --percent-limit"
          + " --percent-type --percentage --pid --prefix --prefix-strip --pretty -q,--quiet"
          + " --raw-trace --samples --show-cpu-utilization -I,--show-info -n,--show-nr-samples"
          + " --show-on-off-events --show-ref-call-graph --show-total-period --showcpuutilization"
          + " --skip-empty --socket-filter -s,--sort --source --stats --stdio --stdio-color"
          + " --stitch-lbr --switch-off --switch-on --symbol-filter -S,--symbols --symfs --tasks"
          + " -T,--threads --tid --time --time-quantum --total-cycles --tui --unwind-style"
          + " -v,--verbose -k,--vmlinux";

  static final String SCRIPT =
      "--addr-range --addr2line -a,--all-cpus --call-ret-trace --call-trace -c,--comms"
          + " -C,--cpu -d,--debug-mode --deltatime --demangle --demangle-kernel --dlarg --dlfilter"
          + " --dsos -D,--dump-raw-trace --dump-unsorted-raw-trace -F,--fields -f,--force"
          + " --full-source-path -g,--gen-script --graph-function --guest-code --guestkallsyms"
          + " --guestmodules --guestmount --guestvmlinux --header --header-only"
          + " -G,--hide-call-graph --inline -i,--input --insn-trace --itrace --kallsyms"
          + " -L,--Latency -l,--list --list-dlfilters --max-blocks --max-stack --merge-callchains"
          + " --ns --per-event-dump --pid --reltime -s,--script --show-bpf-events"
          + " --show-cgroup-events -I,--show-info --show-kernel-path --show-lost-events"
          + " --show-mmap-events --show-namespace-events --show-on-off-events --show-round-events"
          + " --show-switch-events --show-task-events --show-text-poke-events --stitch-lbr"
          + " --stop-bt --switch-off --switch-on -S,--symbols --symfs --tid --time --unwind-style"
          + " -v,--verbose -k,--vmlinux --xed";

  static final String TOP =
      "--addr2line --all-cgroups -a,--all-cpus --asm-raw -b,--branch-any -j,--branch-filter"
          + " --branch-history --call-graph -G,--cgroup --children -w,--column-widths --comms"
          + " -c,--count -f,--count-filter -C,--cpu -d,--delay --demangle-kernel"
          + " -M,--disassembler-style --dsos -D,--dump-symtab -E,--entries -e,--event --fields"
          + " --filter --force -F,--freq -g --group --group-sort-idx -K,--hide_kernel_symbols"
          + " -U,--hide_user_symbols -H,--hierarchy --ignore-callees --ignore-vmlinux --kallsyms"
          + " --max-stack -m,--mmap-pages --namespaces --no-bpf-event -i,--no-inherit"
          + " --num-thread-synthesize --objdump --overwrite --percent-limit --percentage -p,--pid"
          + " --prefix --prefix-strip --proc-map-timeout --raw-trace -r,--realtime"
          + " -n,--show-nr-samples --show-on-off-events --show-total-period -s,--sort --source"
          + " --stdio --stitch-lbr --switch-off --switch-on --sym-annotate --symbols -t,--tid"
          + " --tui -u,--uid -v,--verbose -k,--vmlinux -z,--zero";

  static final String DIFF =
      "-b,--baseline-only -C,--comms -c,--compute --cpu --cycles-hist -d,--dsos"
          + " -D,--dump-raw-trace -t,--field-separator -f,--force -F,--formula --kallsyms"
          + " -m,--modules -o,--order --percentage -p,--period --pid -q,--quiet -s,--sort --stream"
          + " -S,--symbols --symfs --tid --time -v,--verbose";

  private PerfOptions() {}

  /** The spellings in one of these lists that none of our options has: {@link Command#lacking}. */
  static String lacking(String perfs, List<Option> ours) {
    Set<String> known = new HashSet<>();
    for (Option option : ours) {
      known.add("-" + option.letter());
      known.add("--" + option.name());
    }
    StringJoiner lacking = new StringJoiner(" ");
    for (String spelling : perfs.replace(',', ' ').split(" ", -1)) {
      if (!known.contains(spelling)) {
        lacking.add(spelling);
      }
    }
    return lacking.toString();
  }
}
