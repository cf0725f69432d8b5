package dev.unspool.cli.command;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Console;
import dev.unspool.record.event.Catalog;
import dev.unspool.record.event.Catalog.Kind;
import dev.unspool.record.event.EventSources;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

final class ListCommand implements Command {
  private static final int NAME_WIDTH = 50;
  private static final Option DESCRIPTIONS =
      Option.flag('d', "desc", "accepted for perf's sake: there are no descriptions");
  private static final Option NAMES_ALONE =
      Option.flag(Option.LONG_ONLY, "raw-dump", "only the names, one to a line");

  @Override
  public String operands() {
    return "[hw|sw|cache|pmu|pfm|tracepoint|PATTERN|BINARY]...";
  }

  @Override
  public List<Option> options() {
    return List.of(DESCRIPTIONS, NAMES_ALONE);
  }

  @Override
  public String lacking() {
    return "-v --long-desc --details --deprecated --cputype --unit --debug -j --json -o --output";
  }

  @Override
  public String examples() {
    return """
    unspool list sw
    unspool list 'sched:*'
    unspool list ./server
    unspool list usdt:libc
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Catalog catalog = new Catalog(EventSources.ofThisMachine());
    BiConsumer<String, String> printer =
        arguments.has(NAMES_ALONE)
            ? (name, _) -> console.out().name(name).put('\n')
            : (name, label) -> print(name, label, console);
    for (String wish : arguments.operands().isEmpty() ? List.of("") : arguments.operands()) {
      Map<String, String> probes = Catalog.probes(wish);
      if (probes != null) {
        probes.forEach(printer);
        continue;
      }
      List<Kind> named =
          Arrays.stream(Kind.values()).filter(kind -> kind.keyword.equals(wish)).toList();
      for (Kind kind : named.isEmpty() ? List.of(Kind.values()) : named) {
        try {
          for (String name : catalog.names(kind, named.isEmpty() ? wish : "")) {
            printer.accept(name, kind.label);
          }
        } catch (Failure unreadable) {
          console.out().flush();
          console.tell(unreadable.message());
        }
      }
    }
    return 0;
  }

  private static void print(String name, String label, Console console) {
    String gap = " ".repeat(1 + Math.max(0, NAME_WIDTH - name.length()));
    console.out().text("  ").name(name).line(gap + "[" + label + "]");
  }
}
