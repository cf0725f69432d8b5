package dev.unspool.perfdata;

/** The kinds of record: the kernel's below 64, perf's own from there, simpleperf's from 32768. */
public final class RecordType {
  public static final int MMAP = 1;
  public static final int LOST = 2;
  public static final int COMM = 3;
  public static final int EXIT = 4;
  public static final int THROTTLE = 5;
  public static final int UNTHROTTLE = 6;
  public static final int FORK = 7;
  public static final int READ = 8;
  public static final int SAMPLE = 9;
  public static final int MMAP2 = 10;
  public static final int LOST_SAMPLES = 13;
  public static final int SWITCH = 14;
  public static final int SWITCH_CPU_WIDE = 15;
  public static final int NAMESPACES = 16;
  public static final int KSYMBOL = 17;
  public static final int BPF_EVENT = 18;
  public static final int CGROUP = 19;
  public static final int TEXT_POKE = 20;
  public static final int CALLCHAIN_DEFERRED = 22;

  public static final int HEADER_ATTR = 64;
  public static final int EVENT_TYPE = 65;
  public static final int TRACING_DATA = 66;
  public static final int BUILD_ID = 67;
  public static final int FINISHED_ROUND = 68;
  public static final int ID_INDEX = 69;
  public static final int AUXTRACE_INFO = 70;
  public static final int AUXTRACE = 71;
  public static final int AUXTRACE_ERROR = 72;
  public static final int EVENT_UPDATE = 78;
  public static final int HEADER_FEATURE = 80;
  public static final int COMPRESSED = 81;
  public static final int FINISHED_INIT = 82;
  public static final int COMPRESSED2 = 83;

  static final int SIMPLEPERF_FIRST = 32768;
  public static final int SIMPLEPERF_EVENT_ID = 32774;

  private static final String KERNEL_NAMES =
      "- MMAP LOST COMM EXIT THROTTLE UNTHROTTLE FORK READ SAMPLE MMAP2 AUX ITRACE_START"
          + " LOST_SAMPLES SWITCH SWITCH_CPU_WIDE NAMESPACES KSYMBOL BPF_EVENT CGROUP TEXT_POKE"
          + " AUX_OUTPUT_HW_ID CALLCHAIN_DEFERRED";
  private static final String TOOL_NAMES =
      "ATTR EVENT_TYPE TRACING_DATA BUILD_ID FINISHED_ROUND ID_INDEX AUXTRACE_INFO AUXTRACE"
          + " AUXTRACE_ERROR THREAD_MAP CPU_MAP STAT_CONFIG STAT STAT_ROUND EVENT_UPDATE TIME_CONV"
          + " FEATURE COMPRESSED FINISHED_INIT COMPRESSED2 BPF_METADATA SCHEDSTAT_CPU"
          + " SCHEDSTAT_DOMAIN";

  private RecordType() {}

  /** Only the kernel's records belong to an event and carry a time. */
  public static boolean isKernels(int type) {
    return type < HEADER_ATTR;
  }

  /** What perf calls the type, without {@code PERF_RECORD_}. */
  public static String name(int type) {
    String[] names = (isKernels(type) ? KERNEL_NAMES : TOOL_NAMES).split(" ", -1);
    int index = isKernels(type) ? type : type - HEADER_ATTR;
    return index > -1 && index < names.length ? names[index] : "UNKNOWN";
  }
}
