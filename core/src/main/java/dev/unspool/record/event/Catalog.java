package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.EventNames;
import java.util.ArrayList;
import java.util.List;

/** The events that a machine offers. */
public final class Catalog {
  /** In perf's words: the {@code keyword} that selects them, and the {@code label} of each. */
  public enum Kind {
    HARDWARE("hw", "Hardware event"),
    SOFTWARE("sw", "Software event"),
    CACHE("cache", "Hardware cache event"),
    PMU("pmu", "Kernel PMU event"),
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

  private List<String> candidates(Kind kind) {
    return switch (kind) {
      case HARDWARE -> EventNames.HARDWARE;
      case SOFTWARE -> EventNames.SOFTWARE;
      case CACHE -> cacheEvents();
      case PMU -> aliases();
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
