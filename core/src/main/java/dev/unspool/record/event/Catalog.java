package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.perfdata.EventNames;
import dev.unspool.probe.Probe;
import dev.unspool.probe.ProbedBinary;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The events that a machine offers. */
public final class Catalog {
  /** In perf's words: the {@code keyword} that selects them, and the {@code label} of each. */
  public enum Kind {
    HARDWARE("hw", "Hardware event"),
    SOFTWARE("sw", "Software event"),
    CACHE("cache", "Hardware cache event"),
    PMU("pmu", "Kernel PMU event"),
    TOOL("tool", "Tool event"),
    VENDOR("pfm", "Vendor event"),
    RAW("raw", "Raw hardware event descriptor"),
    BREAKPOINT("breakpoint", "Hardware breakpoint"),
    TRACEPOINT("tracepoint", "Tracepoint event");

    public final String keyword;
    public final String label;

    Kind(String keyword, String label) {
      this.keyword = keyword;
      this.label = label;
    }
  }

  private final EventSources sources;

  public Catalog(EventSources sources) {
    this.sources = sources;
  }

  /** Those whose names hold a pattern. Throws {@link Failure} where tracefs cannot be read. */
  public List<String> names(Kind kind, String pattern) {
    List<String> names = new ArrayList<>();
    for (String name : candidates(kind)) {
      boolean needsTrial = kind == Kind.HARDWARE || kind == Kind.CACHE;
      if (EventSources.matches("*" + pattern + "*", name) && (!needsTrial || isCounted(name))) {
        names.add(name);
      }
    }
    return names;
  }

  /**
   * The probes that a wish such as {@code ./server} or {@code usdt:libc:*jmp*} stands for, each
   * with its label. Null if it is about other events.
   */
  public static @Nullable Map<String, String> probes(String wish) {
    Probe.Kind named = Probe.Kind.at(wish, 0);
    if (named == null && !(wish.contains("/") && Files.isRegularFile(Text.path(wish)))) {
      return null;
    }
    String[] words =
        named == null ? new String[] {wish} : wish.substring(named.prefix().length()).split(":", 2);
    String pattern = words.length == 1 ? "*" : "*" + words[1] + "*";
    ProbedBinary binary = new ProbedBinary(words[0]);
    Map<String, String> labels = new LinkedHashMap<>();
    for (Probe.Kind kind :
        named == null ? List.of(Probe.Kind.UPROBE, Probe.Kind.USDT) : List.of(named)) {
      for (String point : binary.points(kind, name -> EventSources.matches(pattern, name))) {
        labels.put(
            kind.prefix() + words[0] + ":" + point,
            kind == Probe.Kind.USDT ? "SDT event" : "Function");
      }
    }
    return labels;
  }

  /** Those among some names that the PMU "cpu" lists. */
  public List<String> coreAliases(String... names) {
    List<String> listed = new ArrayList<>();
    for (Pmu pmu : sources.pmus("cpu")) {
      listed.addAll(List.of(names));
      listed.retainAll(pmu.aliases());
    }
    return listed;
  }

  private List<String> candidates(Kind kind) {
    return switch (kind) {
      case HARDWARE -> EventNames.HARDWARE;
      case SOFTWARE -> EventNames.SOFTWARE;
      case CACHE -> cacheEvents();
      case PMU -> aliases();
      case TOOL -> Arrays.stream(ToolEvent.values()).map(ToolEvent::label).toList();
      case VENDOR -> sources.vendor().names();
      case RAW -> rawForms();
      case BREAKPOINT ->
          sources.pmus("breakpoint").isEmpty() ? List.of() : List.of("mem:ADDRESS[/LENGTH][:rwx]");
      case TRACEPOINT -> sources.tracepoints("*", "*");
    };
  }

  private static List<String> cacheEvents() {
    List<String> names = new ArrayList<>();
    for (String cache : EventNames.CACHES) {
      for (int i = 0; i < EventNames.CACHE_ACCESSES.size(); i++) {
        names.add(cache + "-" + EventNames.CACHE_ACCESSES.get(i));
        names.add(cache + "-" + EventNames.CACHE_MISSES.get(i));
      }
    }
    return names;
  }

  private List<String> aliases() {
    List<String> names = new ArrayList<>();
    for (Pmu pmu : sources.pmus()) {
      for (String alias : pmu.aliases()) {
        names.add(pmu.name() + "/" + alias + "/");
      }
    }
    return names;
  }

  private List<String> rawForms() {
    List<String> forms = new ArrayList<>();
    for (Pmu pmu : sources.pmus()) {
      if (pmu.isCore()) {
        forms.add(pmu.name() + "/" + String.join("=N,", pmu.formats()) + "=N/");
      }
    }
    if (!forms.isEmpty()) {
      forms.addFirst("rNNNN");
    }
    return forms;
  }

  private boolean isCounted(String name) {
    return Access.attempt(sources, name + ":u", attr -> attr) == Access.ALLOWED;
  }
}
