package dev.unspool.view.report;

/** What a report is about. */
public enum Mode {
  SAMPLES("comm,dso,symbol"),
  /** Each recorded branch weighs one. */
  BRANCHES("comm,dso_from,symbol_from,symbol_to,cycles"),
  /** The samples, with the branches that led to them in the place of their callers. */
  BRANCH_HISTORY("srcline,symbol,dso");

  final String usualKeys;

  Mode(String usualKeys) {
    this.usualKeys = usualKeys;
  }
}
