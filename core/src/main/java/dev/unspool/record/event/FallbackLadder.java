package dev.unspool.record.event;

import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the most that the kernel accepts of an event.
 *
 * <p>An error number does not say what was refused: EINVAL stands for a bit that an old kernel does
 * not know, for a precision that the processor lacks, and for an exclusion that AMD's IBS cannot
 * make. So the ladder gives up one thing after another, the least valued first, until the event
 * opens. Then it takes each back in turn, the most valued first, unless the refusal returns.
 */
final class FallbackLadder {
  /** What an event can do without. */
  enum Concession {
    OPTIONAL_REGISTERS("the registers that not every processor has"),
    EXCLUDE_GUEST("the exclusion of virtual machines"),
    KSYMBOL("records of BPF programs as they are loaded"),
    BRANCH_INDEX("the index that --stitch-lbr needs"),
    BUILD_ID("build ids from the kernel"),
    LOST_COUNT("the kernel's own count of lost samples"),
    PRECISION("precision"),
    KERNEL("the kernel's code");

    final String text;

    Concession(String text) {
      this.text = text;
    }
  }

  /** Asks the kernel. */
  interface Opener {
    /** 0 if it would open such an event, or else its error number. */
    int errnoOf(Attr attr);
  }

  /**
   * @param errno 0 if the kernel accepts {@code attr}; else its answer when nothing more could be
   *     given up, and then {@code attr} lacks at most the kernel's code
   */
  record Outcome(int errno, Attr attr, List<Concession> concessions) {}

  /** Sets a field to a lesser value. */
  private record Rung(Concession concession, Field field, long value) {}

  private final Attr wanted;
  private final Opener kernel;
  private final ArrayDeque<Rung> left = new ArrayDeque<>();
  private final List<Rung> taken = new ArrayList<>();
  private final boolean mayLeaveKernel;

  private FallbackLadder(EventSpec spec, Opener kernel) {
    this.kernel = kernel;
    wanted = spec.attr;
    // Without the kernel a tracepoint would never fire.
    mayLeaveKernel = !spec.hasLevels && spec.tracepoint == null && spec.probe == null;
    offer(Concession.OPTIONAL_REGISTERS, Field.SAMPLE_REGS_USER, spec.optionalRegisters);
    offer(Concession.EXCLUDE_GUEST, Field.EXCLUDE_GUEST, spec.namesHostOrGuest ? 0 : 1);
    offer(Concession.KSYMBOL, Field.KSYMBOL, 1);
    if (spec.branchType == BranchFilter.CALL_STACK) {
      offer(Concession.BRANCH_INDEX, Field.BRANCH_SAMPLE_TYPE, BranchFilter.HARDWARE_INDEX);
    }
    offer(Concession.BUILD_ID, Field.BUILD_ID, 1);
    offer(Concession.LOST_COUNT, Field.READ_FORMAT, PlannedEvent.READ_LOST);
    for (long level = wanted.get(Field.PRECISE_IP); spec.wantsMostPrecision && level > 0; level--) {
      left.add(new Rung(Concession.PRECISION, Field.PRECISE_IP, level - 1));
    }
  }

  private void offer(Concession concession, Field field, long bits) {
    if ((wanted.get(field) & bits) != 0) {
      left.add(new Rung(concession, field, wanted.get(field) & ~bits));
    }
  }

  /** {@code errno} is the kernel's answer to the event as it is, or 0 if it has not been asked. */
  static Outcome descend(EventSpec spec, int errno, Opener kernel) {
    return new FallbackLadder(spec, kernel).descend(errno == 0 ? kernel.errnoOf(spec.attr) : errno);
  }

  private Outcome descend(int firstErrno) {
    Rung userOnly = new Rung(Concession.KERNEL, Field.EXCLUDE_KERNEL, 1);
    for (int errno = firstErrno; errno != 0; errno = kernel.errnoOf(attrAfter(taken))) {
      if (SystemError.isDenial(errno) && mayLeaveKernel && !conceded(Concession.KERNEL)) {
        taken.add(userOnly);
      } else if (left.isEmpty() || errno == SystemError.ESRCH || errno == SystemError.EMFILE) {
        return outcome(errno, conceded(Concession.KERNEL) ? List.of(userOnly) : List.of());
      } else {
        taken.add(left.remove());
      }
    }
    for (int i = taken.size() - 2; i >= 0; i--) { // the last is known to be needed
      Rung rung = taken.remove(i);
      if (kernel.errnoOf(attrAfter(taken)) != 0) {
        taken.add(i, rung);
      }
    }
    return outcome(0, taken);
  }

  private boolean conceded(Concession concession) {
    return concessionsOf(taken).contains(concession);
  }

  private Outcome outcome(int errno, List<Rung> rungs) {
    return new Outcome(errno, attrAfter(rungs), concessionsOf(rungs));
  }

  private static List<Concession> concessionsOf(List<Rung> rungs) {
    List<Concession> concessions = new ArrayList<>();
    for (Rung rung : rungs) {
      concessions.add(rung.concession());
    }
    return concessions;
  }

  private Attr attrAfter(List<Rung> rungs) {
    Attr attr = wanted;
    for (Rung rung : rungs) {
      attr = attr.with(rung.field(), rung.value());
      if (rung.concession() == Concession.KERNEL) {
        attr = attr.with(Field.EXCLUDE_HV, 1).with(Field.EXCLUDE_CALLCHAIN_KERNEL, 1);
      }
    }
    return attr;
  }
}
