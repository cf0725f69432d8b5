package dev.unspool.perfdata;

import java.nio.ByteBuffer;

/** Bytes that are read once, front to back, through a window that moves on when it must. */
abstract sealed class ByteInput permits MappedInput, StreamInput {
  Chunk chunk;

  /** The unread bytes are those of the chunk from {@code at} up to {@code end}. */
  int at;

  int end;

  /** The offset in the whole input of the chunk's first byte. */
  long base;

  ByteInput(Chunk chunk, long base) {
    this.chunk = chunk.retain();
    this.base = base;
  }

  /** Brings more bytes into view, with the unread ones before them. False if there are none. */
  abstract boolean extend();

  final ByteBuffer bytes() {
    return chunk.bytes();
  }

  final long position() {
    return base + at;
  }

  final int available() {
    return end - at;
  }

  /** Whether this many unread bytes are in view, or could be brought there. */
  final boolean ensure(int count) {
    while (end - at < count) {
      if (!extend()) {
        return false;
      }
    }
    return true;
  }

  /** False if the input ends first. */
  final boolean skip(long count) {
    long left = count;
    while (left > available()) {
      left -= available();
      at = end;
      if (!extend()) {
        return false;
      }
    }
    at += (int) left;
    return true;
  }

  /** Leaves the current chunk for one that starts with the unread bytes. */
  final void moveTo(Chunk next, int filled) {
    next.retain();
    chunk.release();
    chunk = next;
    base += at;
    at = 0;
    end = filled;
  }
}
