package dev.unspool.linux;

import java.util.List;

/**
 * A command and all that it inherits. The JVM opens files and changes signals as it starts, so what
 * the user's shell had must be told.
 *
 * @param variables each as {@code NAME=value}
 * @param descriptors those that stay open
 * @param ignoredSignals a mask as in /proc/PID/status, and so is {@code blockedSignals}
 */
public record Launch(
    List<String> words,
    List<String> variables,
    List<Integer> descriptors,
    long ignoredSignals,
    long blockedSignals) {}
