package dev.unspool.fuzz;

import dev.unspool.base.Failure;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.fdo.bolt.FuzzedTranslation;
import dev.unspool.fdo.llvm.FuzzedProbes;
import dev.unspool.probe.Probe;
import dev.unspool.probe.ProbedBinary;
import dev.unspool.runtime.hotspot.FuzzedScopes;
import dev.unspool.runtime.python.FuzzedLines;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Drives the readers of what compilers and runtimes note beside their code. */
final class SideTables {
  private SideTables() {}

  /** A binary with pseudo probes and markers, or else a note of BOLT's. */
  static void ofCompilers(byte[] input) {
    allowing(() -> FuzzedTranslation.read(ByteBuffer.wrap(input).order(ByteOrder.LITTLE_ENDIAN)));
    allowing(() -> FuzzedProbes.read(ElfFile.of(Nowhere.mapped(input))));
    try {
      new ProbedBinary(Nowhere.stored(input)).probes(Probe.Kind.USDT, _ -> true);
    } catch (Failure _) {
      // allowed
    }
  }

  static void ofRuntimes(byte[] input) {
    FuzzedLines.read(input);
    allowing(() -> FuzzedScopes.read(input, 17));
    allowing(() -> FuzzedScopes.read(input, 25));
  }

  private static void allowing(Runnable reading) {
    try {
      reading.run();
    } catch (Malformed _) {
      // allowed
    }
  }
}
