package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Wakeups;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An event as the user spelled it. A number that was not given is 0. */
final class EventSpec {
  private static final int MAX_PRECISION = 3;
  private static final String MODIFIERS = "ukhpPSDIHGeW";

  /** The item of a list that it comes from, which may stand for several events. */
  String spelling;

  String name;
  Attr attr = Attr.empty();

  /** The CPUs that its PMU covers, or null for all. */
  @Nullable BitSet cpus;

  /** Null for an event that stands alone or leads its group. */
  @Nullable EventSpec leader;

  /** As in "sched:sched_switch", if it is one. */
  @Nullable String tracepoint;

  /** The layout of its samples, if they are the wake-ups that end waits. */
  @Nullable Wakeups wakeups;

  @Nullable TracepointFilter filter;
  @Nullable ProbeSites probe;
  @Nullable ToolEvent tool;
  CountUnit unit = CountUnit.NONE;

  /** Whether its PMU counts for a part of the machine, and knows nothing of threads. */
  boolean isUncore;

  long period;
  long frequency;
  CallGraph.@Nullable Mode callGraph;
  int stackSize;
  int maxStack;
  int maxBranches;
  long branchType;

  /** Its part of {@link Branches#overhead}, if its branches come from stepping. */
  double overhead;

  /** Those among its user registers that the kernel may refuse. */
  long optionalRegisters;

  boolean namesBranchType;
  boolean namesHostOrGuest;
  boolean isRenamed;
  boolean hasLevels;
  boolean hasUsualRate;
  boolean wantsMostPrecision;
  boolean readsCounters;
  boolean keepsRegisters;

  EventSpec(String name) {
    this.name = name;
    spelling = name;
  }

  /**
   * Drops the events that run on none of these CPUs, such as those of a hybrid processor's other
   * kind of core. It warns where nothing is left of one that the user has named.
   */
  static void keepOn(BitSet cpus, List<EventSpec> specs, Consumer<String> warnings) {
    Set<String> absent = new LinkedHashSet<>();
    for (EventSpec spec : List.copyOf(specs)) {
      if (spec.cpus != null && !spec.cpus.intersects(cpus)) {
        absent.add(spec.spelling);
        specs.remove(spec);
      }
    }
    for (EventSpec spec : specs) {
      absent.remove(spec.spelling);
    }
    String fault = "none of the chosen CPUs has " + String.join(" or ", absent);
    if (specs.isEmpty() && !absent.isEmpty()) {
      throw new Failure(fault);
    } else if (!absent.isEmpty()) {
      warnings.accept(fault + "; going on with the other events");
    }
  }

  void set(Field field, long value) {
    attr = attr.with(field, value);
  }

  void select(long type, long config) {
    set(Field.TYPE, type);
    set(Field.CONFIG, config);
  }

  void countOn(Pmu pmu) {
    cpus = pmu.cpus();
    isUncore = cpus != null && !pmu.isCore();
  }

  /** Whether each occurrence is a thing of its own, and so is sampled unless a rate is given. */
  boolean isDiscrete() {
    long type = attr.get(Field.TYPE);
    return type == Event.TRACEPOINT || type == Event.BREAKPOINT || probe != null;
  }

  /** On a hybrid processor the upper half of the config names the kind of core. */
  boolean isCycles() {
    return attr.get(Field.TYPE) == Event.HARDWARE && (int) attr.get(Field.CONFIG) == 0;
  }

  /** Turns cycles into cpu-clock, with the same terms and levels. */
  void becomeClock() {
    GenericEvents.select("cpu-clock", this);
    set(Field.PRECISE_IP, 0);
    if (!isRenamed) {
      int rest = Math.max(0, spelling.indexOf("cycles")) + "cycles".length();
      int modifiers = Math.max(spelling.lastIndexOf('/'), spelling.lastIndexOf(':')) + 1;
      boolean isPlain = spelling.startsWith("cycles") || spelling.startsWith("cpu-cycles");
      String terms = isPlain && spelling.contains("/") ? spelling.substring(rest, modifiers) : "";
      String levels =
          modifiers == 0 ? "" : spelling.substring(modifiers).replace("p", "").replace("P", "");
      name = "cpu-clock" + terms + (terms.isEmpty() && !levels.isEmpty() ? ":" : "") + levels;
    }
  }

  /** Says in its name that the kernel's code has been left out. */
  void noteUserOnly() {
    hasLevels = true;
    if (!isRenamed) {
      name += name.contains(":") || name.contains("/") ? "u" : ":u";
    }
  }

  /** Applies a term that any event may have. False if there is none of this name. */
  boolean applyTerm(String term, String value) {
    switch (term) {
      case "period" -> {
        period = Numbers.within(term, value, 1, Long.MAX_VALUE);
        frequency = 0;
      }
      case "freq" -> {
        frequency = Numbers.within(term, value, 1, Integer.MAX_VALUE);
        period = 0;
      }
      case "name" -> {
        name = value;
        isRenamed = true;
      }
      case "call-graph" -> callGraph = CallGraph.Mode.named(value);
      case "stack-size" -> stackSize = (int) Numbers.within(term, value, 1, CallGraph.MAX_DUMP);
      case "max-stack" -> maxStack = (int) Numbers.within(term, value, 1, CallGraph.MAX_DEPTH);
      case "max-branches" ->
          maxBranches = (int) Numbers.within(term, value, 1, CallGraph.MAX_DEPTH);
      case "branch_type" -> {
        branchType = BranchFilter.parse(value);
        namesBranchType = true;
      }
      case "config" -> set(Field.CONFIG, Numbers.parse(term, value));
      case "config1" -> set(Field.CONFIG1, Numbers.parse(term, value));
      case "config2" -> set(Field.CONFIG2, Numbers.parse(term, value));
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Applies the letters after the event, or after its group. */
  void applyModifiers(String letters) {
    for (int i = 0; i < letters.length(); i++) {
      char letter = letters.charAt(i);
      switch (letter) {
        case 'u' -> allowLevel(Field.EXCLUDE_USER);
        case 'k' -> allowLevel(Field.EXCLUDE_KERNEL);
        case 'h' -> allowLevel(Field.EXCLUDE_HV);
        case 'p' -> {
          if (attr.get(Field.PRECISE_IP) == MAX_PRECISION) {
            throw new Failure("the modifier p may be given three times at most");
          }
          set(Field.PRECISE_IP, attr.get(Field.PRECISE_IP) + 1);
        }
        case 'P' -> {
          wantsMostPrecision = true;
          set(Field.PRECISE_IP, MAX_PRECISION);
        }
        case 'S' -> readsCounters = true;
        case 'D' -> set(Field.PINNED, leader == null ? 1 : 0);
        case 'I' -> set(Field.EXCLUDE_IDLE, 1);
        case 'H' -> allowSide(Field.EXCLUDE_HOST);
        case 'G' -> allowSide(Field.EXCLUDE_GUEST);
        case 'e' -> set(Field.EXCLUSIVE, leader == null ? 1 : 0);
        case 'W' -> {} // to stat, every group is weak
        default ->
            throw new Failure(
                "unknown modifier '"
                    + letter
                    + "'; there are "
                    + String.join(" ", MODIFIERS.split("", MODIFIERS.length())));
      }
    }
  }

  static boolean areModifiers(String letters) {
    for (int i = 0; i < letters.length(); i++) {
      if (MODIFIERS.indexOf(letters.charAt(i)) < 0) {
        return false;
      }
    }
    return true;
  }

  /** Overrides its levels with one of {@code u} and {@code k}. */
  void confineTo(String level) {
    hasLevels = false;
    applyModifiers(level);
  }

  /** As with perf, guests count only for G, and for an imprecise event without user code. */
  void excludeGuestsByDefault() {
    boolean namesUser = hasLevels && !attr.has(Field.EXCLUDE_USER);
    if (!namesHostOrGuest && (!hasLevels || namesUser || attr.has(Field.PRECISE_IP))) {
      set(Field.EXCLUDE_GUEST, 1);
    }
  }

  private void allowSide(Field exclusion) {
    if (!namesHostOrGuest) {
      set(Field.EXCLUDE_HOST, 1);
      set(Field.EXCLUDE_GUEST, 1);
      namesHostOrGuest = true;
    }
    set(exclusion, 0);
  }

  private void allowLevel(Field exclusion) {
    if (!hasLevels) {
      set(Field.EXCLUDE_USER, 1);
      set(Field.EXCLUDE_KERNEL, 1);
      set(Field.EXCLUDE_HV, 1);
      hasLevels = true;
    }
    set(exclusion, 0);
  }
}
