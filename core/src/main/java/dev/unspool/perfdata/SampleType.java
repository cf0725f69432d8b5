package dev.unspool.perfdata;

/** The bits of {@code sample_type}, which say what each sample of an event holds. */
public final class SampleType {
  public static final long IP = 1;
  public static final long TID = 1 << 1;
  public static final long TIME = 1 << 2;
  public static final long ADDR = 1 << 3;
  public static final long READ = 1 << 4;
  public static final long CALLCHAIN = 1 << 5;
  public static final long ID = 1 << 6;
  public static final long CPU = 1 << 7;
  public static final long PERIOD = 1 << 8;
  public static final long STREAM_ID = 1 << 9;
  public static final long RAW = 1 << 10;
  public static final long BRANCH_STACK = 1 << 11;
  public static final long REGS_USER = 1 << 12;
  public static final long STACK_USER = 1 << 13;
  public static final long WEIGHT = 1 << 14;
  public static final long DATA_SRC = 1 << 15;
  public static final long IDENTIFIER = 1 << 16;
  public static final long TRANSACTION = 1 << 17;
  public static final long REGS_INTR = 1 << 18;
  public static final long PHYS_ADDR = 1 << 19;
  public static final long AUX = 1 << 20;
  public static final long CGROUP = 1 << 21;
  public static final long DATA_PAGE_SIZE = 1 << 22;
  public static final long CODE_PAGE_SIZE = 1 << 23;
  public static final long WEIGHT_STRUCT = 1 << 24;

  private SampleType() {}
}
