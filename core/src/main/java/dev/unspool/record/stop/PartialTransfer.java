package dev.unspool.record.stop;

import dev.unspool.isa.Architectures;
import dev.unspool.isa.Memory;
import dev.unspool.isa.SystemCalls;
import dev.unspool.isa.SystemCalls.Call;
import dev.unspool.linux.Proc;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The call that moves the next part of the data of one that a stop has cut short. */
@SuppressWarnings("ArrayRecordComponent") // it is never compared
record PartialTransfer(int number, long[] arguments) {
  private static final SystemCalls ABI = Architectures.host().systemCalls();
  private static final long DONT_WAIT = 0x40;
  private static final long WAIT_ALL = 0x100;
  private static final long PEEK = 2;
  private static final int NON_BLOCKING = 04000;
  private static final int MOST_VECTORS = 1024;
  private static final int VECTORS_IN_MESSAGE_AT = 16;

  /** No call moves more, so one that asks for more is always short. */
  private static final long LARGEST = 0x7fff_f000;

  private static final Set<String> ENDLESS_DEVICES =
      Set.of("/dev/zero", "/dev/full", "/dev/random", "/dev/urandom");

  static boolean isShort(int number, long[] arguments, long moved, Memory memory) {
    return after(moved, number, arguments, memory) != null;
  }

  /** Null if that was all, or the call is none that moves data. */
  static @Nullable PartialTransfer after(long moved, int number, long[] arguments, Memory memory) {
    Call call = moved >= LARGEST ? null : callOf(number);
    long[] next = arguments.clone();
    return switch (call) {
      case READ, WRITE, SENDTO, RECVFROM -> advanced(number, next, 1, moved);
      case GETRANDOM -> advanced(number, next, 0, moved);
      case SENDFILE -> (next[3] -= moved) > 0 ? new PartialTransfer(number, next) : null;
      case WRITEV -> piece(ABI.number(Call.WRITE), next, arguments[1], arguments[2], moved, memory);
      case SENDMSG -> {
        ByteBuffer vectors = memory.read(arguments[1] + VECTORS_IN_MESSAGE_AT, 16);
        long[] plain = {arguments[0], 0, 0, arguments[2], 0, 0};
        yield vectors.remaining() < 16
            ? null
            : piece(
                ABI.number(Call.SENDTO),
                plain,
                vectors.getLong(0),
                vectors.getLong(8),
                moved,
                memory);
      }
      case CLOSE -> null;
      case null -> null;
    };
  }

  private static @Nullable PartialTransfer advanced(
      int number, long[] next, int buffer, long moved) {
    next[buffer] += moved;
    next[buffer + 1] -= moved;
    return next[buffer + 1] > 0 ? new PartialTransfer(number, next) : null;
  }

  /** The rest of the first of some {@code iovec}s that has not been moved whole. */
  private static @Nullable PartialTransfer piece(
      int number, long[] next, long address, long count, long moved, Memory memory) {
    ByteBuffer vectors = memory.read(address, 16 * Math.clamp(count, 0, MOST_VECTORS));
    long left = moved;
    for (int at = 0; at + 16 <= vectors.limit(); left -= vectors.getLong(at + 8), at += 16) {
      if (left < vectors.getLong(at + 8)) {
        next[1] = vectors.getLong(at);
        next[2] = vectors.getLong(at + 8);
        return advanced(number, next, 1, left);
      }
    }
    return null;
  }

  /** Whether the call would by itself have gone on until it had moved everything. */
  static boolean isToldToFinish(int tid, int number, long[] arguments) {
    Call call = callOf(number);
    String file =
        call == Call.GETRANDOM ? "" : Proc.link("/proc/" + tid + "/fd/" + (int) arguments[0]);
    return switch (call) {
      case GETRANDOM -> true;
      case READ -> ENDLESS_DEVICES.contains(file);
      case RECVFROM ->
          (arguments[3] & (WAIT_ALL | PEEK | DONT_WAIT)) == WAIT_ALL
              && isStream(tid, arguments)
              && waits(tid, file, arguments);
      case WRITE, WRITEV -> waits(tid, file, arguments);
      case SENDFILE -> !file.isEmpty() && isBlocking(tid, arguments);
      case SENDTO -> (arguments[3] & DONT_WAIT) == 0 && waits(tid, file, arguments);
      case SENDMSG -> (arguments[2] & DONT_WAIT) == 0 && waits(tid, file, arguments);
      case CLOSE -> false;
      case null -> false;
    };
  }

  /** A regular file takes all that it can, whatever signal is pending. */
  private static boolean waits(int tid, String file, long[] arguments) {
    boolean isStream =
        !file.startsWith("/")
            || !Files.isRegularFile(Path.of("/proc/" + tid + "/fd/" + (int) arguments[0]));
    return !file.isEmpty() && isStream && isBlocking(tid, arguments);
  }

  private static boolean isBlocking(int tid, long[] arguments) {
    String flags = Proc.field(Proc.text("/proc/" + tid + "/fdinfo/" + (int) arguments[0]), "flags");
    return !flags.isEmpty() && (Long.parseLong(flags, 8) & NON_BLOCKING) == 0;
  }

  /** Other sockets return at the end of a datagram. */
  private static boolean isStream(int tid, long[] arguments) {
    String protocol =
        Proc.attribute("/proc/" + tid + "/fd/" + (int) arguments[0], "system.sockprotoname");
    return protocol.contains("TCP") || protocol.startsWith("UNIX-STREAM");
  }

  private static @Nullable Call callOf(int number) {
    for (Call call : Call.values()) {
      if (ABI.number(call) == number) {
        return call;
      }
    }
    return null;
  }
}
