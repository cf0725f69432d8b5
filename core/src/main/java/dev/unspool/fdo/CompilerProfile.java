package dev.unspool.fdo;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * A finished profile.
 *
 * @param reader the tool that it is for, as in {@code GCC 12}
 * @param basis says which share of the samples it stands on
 */
public record CompilerProfile(
    ByteBuffer content,
    boolean isText,
    String reader,
    int functions,
    String basis,
    List<String> warnings) {}
