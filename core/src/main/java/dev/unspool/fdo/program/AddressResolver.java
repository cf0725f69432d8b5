package dev.unspool.fdo.program;

import dev.unspool.elf.Binary;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.FrameTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds the frames of one input in the program, wherever each process had loaded it. */
public final class AddressResolver {
  private final Program program;
  private final FrameTable frames;
  private final Map<Binary, LongUnaryOperator> addresses = new HashMap<>();
  private final @Nullable ProgramAddress[] places;

  /** {@code binaries} are what the input knows the program as. */
  public AddressResolver(Program program, Aggregate input, List<Binary> binaries) {
    this.program = program;
    frames = input.frames();
    places = new ProgramAddress[frames.size()];
    for (Binary binary : binaries) {
      addresses.put(binary, input.symbolizer().addressesIn(program.names, binary));
    }
  }

  public boolean isInProgram(int frame) {
    return addresses.containsKey(frames.binary(frame));
  }

  /** The kernel rewrites its jumps and calls as it runs, so its file does not show them. */
  public boolean isPatched(int frame) {
    return frames.binary(frame).kind().isKernel();
  }

  /** Null outside the program, and in code that no symbol covers. */
  public @Nullable ProgramAddress place(int frame) {
    if (places[frame] == null) {
      places[frame] = find(frame);
    }
    return places[frame];
  }

  private @Nullable ProgramAddress find(int frame) {
    LongUnaryOperator toVirtual = addresses.get(frames.binary(frame));
    return toVirtual == null ? null : program.at(toVirtual.applyAsLong(frames.address(frame)));
  }
}
