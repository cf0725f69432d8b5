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

final class ListCommand implements Command {
  private static final int NAME_WIDTH = 50;

  @Override
  public String operands() {
    return "[hw|sw|cache|pmu|tracepoint|PATTERN]...";
  }

  @Override
  public List<Option> options() {
    return List.of();
  }

  @Override
  public String lacking() {
    return "-d --desc -v --long-desc --details --deprecated --cputype --unit --debug --raw-dump"
        + " -j --json -o --output";
  }

  @Override
  public String examples() {
    return """
    unspool list sw
    unspool list 'sched:*'
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Catalog catalog = new Catalog(EventSources.ofThisMachine());
    for (String wish : arguments.operands().isEmpty() ? List.of("") : arguments.operands()) {
      List<Kind> named =
          Arrays.stream(Kind.values()).filter(kind -> kind.keyword.equals(wish)).toList();
      for (Kind kind : named.isEmpty() ? List.of(Kind.values()) : named) {
        try {
          for (String name : catalog.names(kind, named.isEmpty() ? wish : "")) {
            String gap = " ".repeat(1 + Math.max(0, NAME_WIDTH - name.length()));
            console.out().line("  " + name + gap + "[" + kind.label + "]");
          }
        } catch (Failure unreadable) {
          console.out().flush();
          console.tell(unreadable.message());
        }
      }
    }
    return 0;
  }
}
