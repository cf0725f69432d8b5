package dev.unspool.record.capture;

import java.util.Map;

/**
 * A ring was so full that it may have refused records of mappings and threads.
 *
 * @param time of the last record that it took
 * @param maps of the processes that it had samples of, by pid, as they were once it had room again
 */
record Overflow(long time, Map<Integer, byte[]> maps) {}
