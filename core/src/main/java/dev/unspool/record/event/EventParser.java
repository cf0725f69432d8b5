package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.probe.Probe;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses perf's lists of events, such as {@code {cycles,cpu/event=0xc0/}:u,sched:sched_switch}. */
final class EventParser {
  private static final String COMMON_TERMS =
      "period freq name call-graph stack-size max-stack max-branches branch_type";
  private static final int PMU_TYPE_SHIFT = 32;

  /** {@code head/terms/modifiers} or {@code head:modifiers}. */
  private record Parts(String text, String head, List<String> terms, String modifiers) {}

  private final EventSources sources;

  EventParser(EventSources sources) {
    this.sources = sources;
  }

  List<EventSpec> parse(EventSelector selector) {
    List<EventSpec> specs = parse(selector.list());
    boolean isFilterLeft = !selector.filter().isEmpty();
    for (EventSpec spec : specs) {
      if (spec.tracepoint != null && !selector.filter().isEmpty()) {
        spec.filter = new TracepointFilter(selector.filter(), spec.tracepoint, sources);
        isFilterLeft = false;
      }
    }
    if (isFilterLeft) {
      throw new Failure("--filter must follow a tracepoint, but follows '" + selector.list() + "'");
    }
    return specs;
  }

  List<EventSpec> parse(String list) {
    List<EventSpec> specs = new ArrayList<>();
    for (String item : split(list)) {
      try {
        specs.addAll(item.startsWith("{") ? parseGroup(item) : parseEvent(item));
      } catch (Failure fault) {
        throw new Failure("event '" + item + "': " + fault.message());
      }
    }
    return specs;
  }

  /** Splits at the commas that are outside braces, quotes and the slashes around terms. */
  private static List<String> split(String list) {
    List<String> items = new ArrayList<>();
    int start = 0;
    boolean inGroup = false;
    boolean inTerms = false;
    boolean inQuotes = false;
    for (int i = 0; i < list.length(); i++) {
      i = ProbeParser.endOfPath(list, i); // whose slashes enclose no terms
      char c = list.charAt(i);
      inQuotes ^= c == '\'';
      if (!inQuotes) {
        inGroup = c == '{' || (inGroup && c != '}');
        inTerms ^= c == '/' && !isBreakpointLength(list, i);
        if (c == ',' && !inGroup && !inTerms) {
          items.add(list.substring(start, i).strip());
          start = i + 1;
        }
      }
    }
    items.add(list.substring(start).strip());
    return items;
  }

  /** No term starts with a digit, so this slash is that of {@code mem:ADDRESS/LENGTH}. */
  private static boolean isBreakpointLength(String text, int slash) {
    return slash + 1 < text.length() && Character.isDigit(text.charAt(slash + 1));
  }

  /** A group cannot span kinds of core, so a hybrid processor gets one for each kind. */
  private List<EventSpec> parseGroup(String text) {
    int close = text.lastIndexOf('}');
    String rest = text.substring(close + 1);
    if (close < 0 || !(rest.isEmpty() || rest.startsWith(":"))) {
      throw new Failure("a group reads {EVENT,EVENT...}[:MODIFIERS]");
    }
    String list = text.substring(1, close);
    Set<BitSet> kinds = new LinkedHashSet<>();
    for (EventSpec member : parseMembers(list)) {
      if (member.cpus != null) {
        kinds.add(member.cpus);
      }
    }
    List<EventSpec> grouped =
        new ArrayList<>(kinds.isEmpty() ? group(parseMembers(list)) : List.of());
    for (BitSet cpus : kinds) {
      // An event that runs anywhere, such as a clock, joins each of the groups.
      List<EventSpec> members = new ArrayList<>();
      for (EventSpec member : parseMembers(list)) {
        if (member.cpus == null || member.cpus.equals(cpus)) {
          member.cpus = cpus;
          members.add(member);
        }
      }
      grouped.addAll(group(members));
    }
    for (EventSpec spec : grouped) {
      spec.applyModifiers(rest.isEmpty() ? "" : rest.substring(1));
    }
    return grouped;
  }

  private List<EventSpec> parseMembers(String list) {
    List<EventSpec> members = new ArrayList<>();
    for (String member : split(list)) {
      if (Probe.Kind.at(member, 0) != null) {
        throw new Failure("a probe cannot be in a group");
      }
      members.addAll(parseEvent(member));
    }
    return members;
  }

  private static List<EventSpec> group(List<EventSpec> members) {
    for (EventSpec member : members.subList(1, members.size())) {
      member.leader = members.getFirst();
    }
    return members;
  }

  private List<EventSpec> parseEvent(String text) {
    Parts parts = partsOf(text);
    Probe.Kind probe = Probe.Kind.at(text, 0);
    if (parts.head().startsWith("mem:")) {
      return List.of(breakpoint(parts));
    } else if (probe != null) {
      return probes(probe, parts);
    }
    String[] words = parts.head().split(":", 2);
    Parts named =
        new Parts(
            text, words[0], parts.terms(), (words.length > 1 ? words[1] : "") + parts.modifiers());
    List<EventSpec> specs = generic(named);
    specs = specs.isEmpty() ? ofPmus(named) : specs;
    specs = specs.isEmpty() ? tracepointsOrVendors(parts) : specs;
    for (EventSpec spec : specs) {
      spec.spelling = spec.tracepoint == null ? text : spec.name;
    }
    return specs;
  }

  private List<EventSpec> probes(Probe.Kind kind, Parts parts) {
    List<EventSpec> specs = ProbeParser.parse(kind, parts.head(), sources);
    for (EventSpec spec : specs) {
      complete(spec, parts, null);
    }
    return specs;
  }

  /** libpfm4 writes EVENT:MASK just as a tracepoint is SYSTEM:NAME. */
  private List<EventSpec> tracepointsOrVendors(Parts parts) {
    Failure fault = null;
    List<EventSpec> specs = List.of();
    try {
      specs = parts.head().contains(":") ? tracepoints(parts) : specs;
    } catch (Failure withoutTracefs) {
      fault = withoutTracefs;
    }
    specs = specs.isEmpty() ? vendors(parts) : specs;
    if (!specs.isEmpty()) {
      return specs;
    }
    boolean looksLikeVendors = parts.head().contains(".") && !sources.vendor().isInstalled();
    throw fault != null
        ? fault
        : new Failure(
            "there is no such event; `unspool list` shows those of this machine"
                + (looksLikeVendors
                    ? "\nFor the names in the vendor's manual, install libpfm4."
                    : ""));
  }

  private List<EventSpec> vendors(Parts parts) {
    int colon = parts.head().lastIndexOf(':');
    boolean hasModifiers = colon >= 0 && EventSpec.areModifiers(parts.head().substring(colon + 1));
    String name = hasModifiers ? parts.head().substring(0, colon) : parts.head();
    String modifiers = (hasModifiers ? parts.head().substring(colon + 1) : "") + parts.modifiers();
    Parts own = new Parts(parts.text(), name, parts.terms(), modifiers);
    List<Attr> encodings = sources.vendor().encodings(name);
    List<EventSpec> specs = new ArrayList<>();
    for (Attr encoding : encodings) {
      Pmu pmu = sources.pmuOfType(encoding.get(Field.TYPE));
      EventSpec spec =
          new EventSpec(
              pmu == null || encodings.size() == 1 ? parts.text() : spelledOut(pmu, own).text());
      VendorEvents.select(encoding, spec);
      if (pmu != null) {
        spec.countOn(pmu);
      }
      specs.add(complete(spec, own, pmu));
    }
    return specs;
  }

  private static Parts partsOf(String text) {
    int open = text.indexOf('/', ProbeParser.endOfPath(text, 0));
    if (open >= 0 && isBreakpointLength(text, open)) {
      open = text.indexOf('/', open + 1);
    }
    int close = text.lastIndexOf('/');
    if (open < 0) {
      return new Parts(text, text, List.of(), "");
    } else if (close == open) {
      throw new Failure("its terms must end with a slash");
    }
    String terms = text.substring(open + 1, close);
    return new Parts(
        text,
        text.substring(0, open),
        terms.isEmpty() ? List.of() : split(terms),
        text.substring(close + (text.startsWith(":", close + 1) ? 2 : 1)));
  }

  private List<EventSpec> generic(Parts parts) {
    EventSpec plain = new EventSpec(parts.text());
    plain.tool = ToolEvent.named(parts.head());
    plain.unit = plain.tool == null ? CountUnit.NONE : new CountUnit("ns", 1);
    if (!GenericEvents.select(plain.tool == null ? parts.head() : "dummy", plain)) {
      return List.of();
    }
    boolean isSoftware = plain.attr.get(Field.TYPE) == Event.SOFTWARE;
    List<Pmu> cores = isSoftware ? List.of() : sources.hybridCores();
    if (cores.isEmpty()) {
      return List.of(complete(plain, parts, null));
    }
    List<EventSpec> specs = new ArrayList<>();
    for (Pmu core : cores) {
      specs.add(ofPmu(core, spelledOut(core, parts)));
    }
    return specs;
  }

  /** {@code pmu/terms/}, or an alias in the name of every PMU that has it. */
  private List<EventSpec> ofPmus(Parts parts) {
    List<EventSpec> specs = new ArrayList<>();
    if (parts.text().contains("/")) {
      for (Pmu pmu : sources.pmus(parts.head())) {
        String name = pmu.name() + parts.text().substring(parts.head().length());
        specs.add(ofPmu(pmu, new Parts(name, pmu.name(), parts.terms(), parts.modifiers())));
      }
    }
    for (Pmu pmu : specs.isEmpty() ? sources.pmus() : List.<Pmu>of()) {
      if (pmu.alias(parts.head()) != null) {
        specs.add(ofPmu(pmu, spelledOut(pmu, parts)));
      }
    }
    if (specs.size() == 1 && !specs.getFirst().isRenamed) {
      specs.getFirst().name = parts.text();
    }
    return specs;
  }

  /** Turns {@code cycles/period=9/u} into {@code cpu_core/cycles,period=9/u}. */
  private static Parts spelledOut(Pmu pmu, Parts parts) {
    List<String> terms = new ArrayList<>(parts.terms());
    terms.addFirst(parts.head());
    String text = pmu.name() + "/" + String.join(",", terms) + "/" + parts.modifiers();
    return new Parts(text, pmu.name(), terms, parts.modifiers());
  }

  private EventSpec ofPmu(Pmu pmu, Parts parts) {
    EventSpec spec = new EventSpec(parts.text());
    spec.select(pmu.type(), 0);
    spec.countOn(pmu);
    return complete(spec, parts, pmu);
  }

  private List<EventSpec> tracepoints(Parts parts) {
    String[] words = parts.head().split(":", 3);
    String modifiers = (words.length > 2 ? words[2] : "") + parts.modifiers();
    String suffix = parts.text().substring(words[0].length() + 1 + words[1].length());
    List<EventSpec> specs = new ArrayList<>();
    // A mistyped name before modifiers is no reason to ask for tracefs.
    boolean isModifiers = words.length == 2 && EventSpec.areModifiers(words[1]);
    for (String name : isModifiers ? List.<String>of() : sources.tracepoints(words[0], words[1])) {
      EventSpec spec = new EventSpec(name + suffix);
      spec.tracepoint = name;
      spec.select(Event.TRACEPOINT, sources.tracepointId(name));
      specs.add(complete(spec, new Parts(parts.text(), name, parts.terms(), modifiers), null));
    }
    return specs;
  }

  /** {@code mem:ADDRESS[/LENGTH][:rwx][:MODIFIERS]}. */
  private EventSpec breakpoint(Parts parts) {
    List<String> words = new ArrayList<>(List.of(parts.head().split(":", -1)));
    String[] place = words.get(1).split("/", 2);
    String access = words.size() > 2 && words.get(2).matches("[rwx]+") ? words.remove(2) : "rw";
    int kinds = 0;
    for (int i = 0; i < access.length(); i++) {
      kinds |= 1 << "rwx".indexOf(access.charAt(i));
    }
    long usualLength = access.equals("x") ? Long.BYTES : Integer.BYTES;
    EventSpec spec = new EventSpec(parts.text());
    spec.select(Event.BREAKPOINT, 0);
    spec.set(Field.BP_TYPE, kinds);
    spec.set(Field.CONFIG1, Numbers.parse("the address", place[0]));
    spec.set(Field.CONFIG2, place.length > 1 ? Numbers.parse("the length", place[1]) : usualLength);
    String modifiers = String.join("", words.subList(2, words.size())) + parts.modifiers();
    return complete(spec, new Parts(parts.text(), "mem", parts.terms(), modifiers), null);
  }

  private EventSpec complete(EventSpec spec, Parts parts, @Nullable Pmu pmu) {
    for (String term : parts.terms()) {
      applyTerm(term, parts.terms(), spec, pmu);
    }
    spec.applyModifiers(parts.modifiers());
    return spec;
  }

  /** {@code given} has the user's terms, which an alias may refer to with a question mark. */
  private void applyTerm(String term, List<String> given, EventSpec spec, @Nullable Pmu pmu) {
    int equals = term.indexOf('=');
    String name = equals < 0 ? term : term.substring(0, equals).strip();
    String value = equals < 0 ? "1" : term.substring(equals + 1).strip().replace("'", "");
    if (value.equals("?")) {
      if (given.stream().noneMatch(other -> other.startsWith(name + "=") && !other.equals(term))) {
        throw new Failure("it needs a value for the term " + name);
      }
    } else if (pmu != null && pmu.formats().contains(name)) {
      pmu.applyFormat(name, Numbers.parse(name, value), spec);
    } else if (!spec.applyTerm(name, value)
        && !(pmu != null && equals < 0 && applyName(name, given, spec, pmu))) {
      String own = pmu == null ? "" : String.join(" ", pmu.formats()) + " ";
      throw new Failure("unknown term '" + name + "'; there are " + (own + COMMON_TERMS).strip());
    }
  }

  /** A raw code, a generic event or an alias, between the slashes of a PMU. */
  private boolean applyName(String name, List<String> given, EventSpec spec, Pmu pmu) {
    EventSpec generic = new EventSpec(name);
    String alias = pmu.alias(name);
    if (alias == null && GenericEvents.isRaw(name)) {
      spec.set(Field.CONFIG, GenericEvents.rawConfig(name));
    } else if (pmu.isCore()
        && GenericEvents.select(name, generic)
        && generic.attr.get(Field.TYPE) != Event.SOFTWARE
        && (alias == null || pmu.name().startsWith("cpu_"))) {
      long owner = pmu.listsCores() ? pmu.type() << PMU_TYPE_SHIFT : 0;
      spec.select(generic.attr.get(Field.TYPE), owner | generic.attr.get(Field.CONFIG));
    } else if (alias != null) {
      spec.unit = pmu.unitOf(name);
      for (String term : split(alias)) {
        applyTerm(term, given, spec, pmu);
      }
    } else {
      for (Attr encoding : sources.vendor().encodings(name)) {
        if (encoding.get(Field.TYPE) == pmu.type()) {
          VendorEvents.select(encoding, spec);
          return true;
        }
      }
      return false;
    }
    return true;
  }
}
