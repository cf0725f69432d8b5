package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Location;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.ElfFile;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.SignalFrame;
import dev.unspool.unwind.flow.Analyser;
import org.jspecify.annotations.Nullable;

/** What the instructions of one binary say, where its tables say nothing or cannot be trusted. */
final class ImageCode {
  final Decoder decoder;
  final Analyser analyser;

  private final Architecture architecture;
  private final long entry;
  private final long endOfStartRoutine;

  ImageCode(ElfFile file, Architecture architecture) {
    this.architecture = architecture;
    decoder = Conventions.decoder(architecture, file.code());
    analyser = new Analyser(architecture, decoder);
    entry = file.entry() & ~architecture.modeBit();
    endOfStartRoutine = analyser.endOfStartRoutine(file.entry()) & ~architecture.modeBit();
  }

  @Nullable Row signalFrameAt(long address) {
    SignalFrame frame = decoder.signalFrameAt(address);
    return frame == null ? null : Conventions.row(frame, architecture);
  }

  /** Whether a process or a thread starts in the function at this address. */
  boolean isRoot(long address, boolean isReturn) {
    long within = (address & ~architecture.modeBit()) - (isReturn ? 1 : 0);
    return (within >= entry && within < endOfStartRoutine)
        || (isReturn && analyser.endsThread(address));
  }

  /**
   * Whether a table's row fits the one that the instructions ahead imply.
   *
   * @param coversPrologues false for a table that describes only the body of each function
   */
  boolean agree(Row table, Row analysed, boolean coversPrologues) {
    Location cfa = table.cfa();
    Location other = analysed.cfa();
    Location fp = table.rule(architecture.fp());
    if (fp != null && fp.expression() != null && analysed.rule(architecture.fp()) == null) {
      return false; // GCC leaves the rule of a realigned frame in force after the epilogue
    }
    if (other.countsFrom(cfa.register()) && cfa.countsFrom(other.register())) {
      return cfa.offset() == other.offset();
    }
    return coversPrologues && analysed.returnAddress().inMemory();
  }
}
