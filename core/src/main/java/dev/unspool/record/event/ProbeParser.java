package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.probe.Probe;
import dev.unspool.probe.ProbedBinary;
import java.util.ArrayList;
import java.util.List;

/**
 * Parses {@code uprobe:BINARY:FUNCTION}, {@code uretprobe:BINARY:FUNCTION} and {@code
 * usdt:BINARY:PROVIDER:NAME} into events of the uprobe PMU, which last only while they are open.
 */
final class ProbeParser {
  private ProbeParser() {}

  /** Where the path ends, if a probe starts at an index of a text. Else that index. */
  static int endOfPath(String text, int index) {
    Probe.Kind kind = Probe.Kind.at(text, index);
    boolean startsItem = index == 0 || "{, ".indexOf(text.charAt(index - 1)) >= 0;
    if (kind == null || !startsItem) {
      return index;
    }
    int colon = text.indexOf(':', index + kind.prefix().length());
    return colon < 0 ? text.length() - 1 : colon;
  }

  /** {@code head} is a probe without terms. Its last part may be a pattern. */
  static List<EventSpec> parse(Probe.Kind kind, String head, EventSources sources) {
    int colon = endOfPath(head, 0);
    String pattern = head.substring(colon + 1);
    if (pattern.isEmpty() || (kind == Probe.Kind.USDT && !pattern.contains(":"))) {
      throw new Failure(
          "it reads "
              + kind.prefix()
              + (kind == Probe.Kind.USDT ? "BINARY:PROVIDER:NAME" : "BINARY:FUNCTION"));
    }
    List<Pmu> pmus = sources.pmus("uprobe");
    if (pmus.isEmpty()) {
      throw new Failure("this kernel has no uprobes; they need CONFIG_UPROBE_EVENTS");
    }
    ProbedBinary binary = new ProbedBinary(head.substring(kind.prefix().length(), colon));
    List<EventSpec> specs = new ArrayList<>();
    for (Probe probe :
        binary.probes(kind, name -> name.equals(pattern) || EventSources.matches(pattern, name))) {
      EventSpec spec = new EventSpec(head.substring(0, colon + 1) + probe.point());
      spec.select(pmus.getFirst().type(), 0);
      spec.probe = new ProbeSites(probe, pmus.getFirst(), binary.handlesExceptions());
      specs.add(spec);
    }
    return specs;
  }
}
