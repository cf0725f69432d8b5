package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.isa.Architectures;
import dev.unspool.isa.HostArchitecture;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What every sample holds beyond what its event needs.
 *
 * @param types {@link dev.unspool.perfdata.SampleType} bits
 * @param userRegisters a mask of those of user code, or 0
 * @param interruptRegisters a mask of those at the interrupt, or 0
 */
public record SampleFields(long types, long userRegisters, long interruptRegisters) {
  public static final SampleFields NONE = new SampleFields(0, 0, 0);

  /** The mask for registers of this machine, named between commas. "" stands for all. */
  public static long registers(String list) {
    HostArchitecture host = Architectures.host();
    long all = host.sampledRegisters();
    List<String> names = new ArrayList<>();
    for (long left = all; left != 0; left &= left - 1) {
      names.add(host.registerName(Long.numberOfTrailingZeros(left)).toLowerCase(Locale.ROOT));
    }
    long chosen = 0;
    for (String name : list.isEmpty() ? names : List.of(list.split(",", -1))) {
      int index = names.indexOf(name.toLowerCase(Locale.ROOT));
      if (index < 0) {
        throw new Failure("unknown register '" + name + "'; there are " + String.join(" ", names));
      }
      chosen |= 1L << index;
    }
    return Long.expand(chosen, all);
  }
}
