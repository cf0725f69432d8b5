package dev.unspool.fdo.llvm;

import dev.unspool.elf.ElfFile;

/** For the fuzzer: the pseudo probes of a binary. */
public final class FuzzedProbes {
  private FuzzedProbes() {}

  public static void read(ElfFile file) {
    PseudoProbes probes = new PseudoProbes(file.bytes(".pseudo_probe_desc"));
    probes.addSymbol("main", 0x1000);
    probes.read(file.bytes(ElfFile.PSEUDO_PROBES));
    for (PseudoProbes.Probe probe : probes.between(1, 1L << 48)) {
      var _ = probes.checksum(probe.owner().outermost().name);
      var _ = probes.callAt(probe.address());
    }
  }
}
