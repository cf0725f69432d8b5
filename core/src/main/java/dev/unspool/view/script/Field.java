package dev.unspool.view.script;

import dev.unspool.perfdata.SampleType;
import java.util.Locale;

/** What {@code script -F} can ask for. */
public enum Field {
  COMM,
  PID("TID", SampleType.TID),
  TID("TID", SampleType.TID),
  CPU("CPU", SampleType.CPU),
  TIME("TIME", SampleType.TIME),
  PERIOD,
  EVENT,
  TRACE,
  ADDR("ADDR", SampleType.ADDR),
  WEIGHT("WEIGHT", SampleType.WEIGHT | SampleType.WEIGHT_STRUCT),
  END,
  IP("IP", SampleType.IP),
  SYM,
  SYMOFF,
  DSO,
  SRCLINE,
  ORIGIN,
  BRSTACK("BRANCH_STACK", SampleType.BRANCH_STACK),
  BRSTACKSYM("BRANCH_STACK", SampleType.BRANCH_STACK),
  BRSTACKOFF("BRANCH_STACK", SampleType.BRANCH_STACK);

  /** The {@link SampleType} that it needs, if any, and perf's name for that. */
  final long needs;

  final String needsName;

  Field() {
    this("", 0);
  }

  Field(String needsName, long needs) {
    this.needsName = needsName;
    this.needs = needs;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
