package dev.unspool.view.script;

import dev.unspool.perfdata.SampleType;
import java.util.Locale;

/** What {@code script -F} can ask for. */
public enum Field {
  COMM,
  PID("TID", SampleType.TID),
  TID("TID", SampleType.TID),
  CPU("CPU", SampleType.CPU),
  MISC,
  TOD("TIME", SampleType.TIME),
  TIME("TIME", SampleType.TIME),
  PERIOD,
  EVENT,
  TRACE,
  ADDR("ADDR", SampleType.ADDR),
  DATA_SRC("DATA_SRC", SampleType.DATA_SRC),
  WEIGHT("WEIGHT", SampleType.WEIGHT | SampleType.WEIGHT_STRUCT),
  INS_LAT("WEIGHT_STRUCT", SampleType.WEIGHT_STRUCT),
  END,
  IP("IP", SampleType.IP),
  SYM,
  SYMOFF,
  DSO,
  DSOFF,
  SRCLINE,
  ORIGIN,
  IREGS("IREGS", SampleType.REGS_INTR),
  UREGS("UREGS", SampleType.REGS_USER),
  BRSTACK,
  BRSTACKSYM,
  BRSTACKOFF,
  PHYS_ADDR("PHYS_ADDR", SampleType.PHYS_ADDR),
  DATA_PAGE_SIZE("DATA_PAGE_SIZE", SampleType.DATA_PAGE_SIZE),
  CODE_PAGE_SIZE("CODE_PAGE_SIZE", SampleType.CODE_PAGE_SIZE);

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
