package dev.unspool.process;

/**
 * A thread, for as long as it keeps one name.
 *
 * @param number unique among the tasks of a recording, and counted from 0
 * @param host the name of its machine; empty if it is not known
 */
public record Task(int number, int pid, int tid, String comm, String host) {}
