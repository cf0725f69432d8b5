package dev.unspool.exchange.pprof;

import java.util.List;

/** The field numbers of pprof's {@code profile.proto}, and the words that unspool puts in it. */
final class Schema {
  static final int SAMPLE_TYPE = 1;
  static final int SAMPLE = 2;
  static final int MAPPING = 3;
  static final int LOCATION = 4;
  static final int FUNCTION = 5;
  static final int STRING = 6;
  static final int PERIOD_TYPE = 11;
  static final int COMMENT = 13;
  static final int DEFAULT_TYPE = 14;

  static final int ID = 1;

  static final int TYPE_NAME = 1;
  static final int TYPE_UNIT = 2;

  static final int SAMPLE_LOCATION = 1;
  static final int SAMPLE_VALUE = 2;
  static final int SAMPLE_LABEL = 3;

  static final int LABEL_KEY = 1;
  static final int LABEL_TEXT = 2;
  static final int LABEL_NUMBER = 3;

  static final int MAPPING_START = 2;
  static final int MAPPING_LIMIT = 3;
  static final int MAPPING_OFFSET = 4;
  static final int MAPPING_FILE = 5;
  static final int MAPPING_BUILD_ID = 6;
  static final int MAPPING_HAS_FUNCTIONS = 7;

  /** Our own, which pprof passes over: see docs/merge.md. */
  static final int MAPPING_LAYOUT = 100;

  static final int LOCATION_MAPPING = 2;
  static final int LOCATION_ADDRESS = 3;
  static final int LOCATION_LINE = 4;

  static final int LINE_FUNCTION = 1;
  static final int LINE_NUMBER = 2;

  static final int FUNCTION_NAME = 2;
  static final int FUNCTION_SYSTEM_NAME = 3;
  static final int FUNCTION_FILE = 4;
  static final int FUNCTION_LINE = 5;

  /** A message of our own, since version 2. pprof passes over fields that it does not know. */
  static final int FUNCTION_DEFINITION = 100;

  static final int DEFINITION_FILE = 1;
  static final int DEFINITION_START = 2;

  /** The first comment, which the version follows. */
  static final String MARK = "unspool profile, version ";

  static final String VERSION = "2";
  static final List<String> READABLE_VERSIONS = List.of("1", VERSION);

  /** The comment of a profile whose events have all of the {@link Column}s. */
  static final String WITH_BRANCHES = "with branch counts";

  /** A comment that a number follows. */
  static final String LOST = "lost samples: ";

  /** A last sample type, which is the one that Go's compiler looks for. Version 1 has none. */
  static final String FOR_GO = "samples";

  // The labels.
  static final String HOST = "host";
  static final String COMM = "comm";
  static final String PID = "pid";
  static final String TID = "tid";
  static final String END = "end";
  static final String ORIGINS = "origins";
  static final String UNWOUND = "unwound";
  static final String LEAF = "leaf";

  /** The values that each event has. */
  enum Column {
    SAMPLES("_samples"),
    WEIGHT(""),
    BRANCHES("_branches"),
    MISPREDICTS("_mispredicts"),
    RANGES("_ranges"),
    /** Of a branch or a range. Version 1 has none. */
    EDGE_WEIGHT("_edge_weight");

    final String suffix;

    Column(String suffix) {
      this.suffix = suffix;
    }

    static int perEvent(boolean withBranches) {
      return withBranches ? values().length : BRANCHES.ordinal();
    }
  }

  private Schema() {}
}
