package dev.unspool.perfdata;

/** The ids of the sections that describe a recording and its machine. */
public final class Feature {
  public static final int TRACING_DATA = 1;
  public static final int BUILD_ID = 2;
  public static final int HOSTNAME = 3;
  public static final int OS_RELEASE = 4;
  public static final int VERSION = 5;
  public static final int ARCH = 6;
  public static final int CPU_COUNT = 7;
  public static final int CPU_DESCRIPTION = 8;
  public static final int CPU_ID = 9;
  public static final int TOTAL_MEMORY = 10;
  public static final int COMMAND_LINE = 11;
  public static final int EVENT_DESCRIPTIONS = 12;
  public static final int CPU_TOPOLOGY = 13;
  public static final int NUMA_TOPOLOGY = 14;
  public static final int BRANCH_STACK = 15;
  public static final int PMU_MAPPINGS = 16;
  public static final int GROUPS = 17;
  public static final int AUXTRACE = 18;
  public static final int STAT = 19;
  public static final int CACHES = 20;
  public static final int SAMPLE_TIME = 21;
  public static final int MEMORY_TOPOLOGY = 22;
  public static final int CLOCK_RESOLUTION = 23;
  public static final int DIRECTORY_FORMAT = 24;
  public static final int COMPRESSED = 27;
  public static final int CPU_PMU_CAPABILITIES = 28;
  public static final int CLOCK_DATA = 29;
  public static final int HYBRID_TOPOLOGY = 30;
  public static final int PMU_CAPABILITIES = 31;

  // Our own, which docs/file-format.md describes.
  public static final int EVENT_COSTS = 240;
  public static final int PERF_MAPS = 241;

  public static final int SIMPLEPERF_META = 129;
  public static final int SIMPLEPERF_UNWINDING = 130;
  public static final int SIMPLEPERF_UNWINDING_FILES = 131;
  public static final int COUNT = 256;

  private Feature() {}
}
