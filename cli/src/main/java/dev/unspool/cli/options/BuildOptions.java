package dev.unspool.cli.options;

import dev.unspool.linux.Libpfm;
import java.util.ArrayList;
import java.util.List;

/** {@code version --build-options}: perf's features, by which wrappers choose their options. */
public final class BuildOptions {
  /** Each is on if unspool does the job for which perf needs it, with that library or without. */
  private static final String FEATURES =
      """
      dwarf on HAVE_DWARF_SUPPORT
      dwarf_getlocations OFF HAVE_DWARF_GETLOCATIONS_SUPPORT
      glibc on HAVE_GLIBC_SUPPORT
      syscall_table OFF HAVE_SYSCALL_TABLE_SUPPORT
      libbfd OFF HAVE_LIBBFD_SUPPORT
      debuginfod on HAVE_DEBUGINFOD_SUPPORT
      libelf on HAVE_LIBELF_SUPPORT
      libnuma OFF HAVE_LIBNUMA_SUPPORT
      numa_num_possible_cpus OFF HAVE_LIBNUMA_SUPPORT
      libperl OFF HAVE_LIBPERL_SUPPORT
      libpython OFF HAVE_LIBPYTHON_SUPPORT
      libslang OFF HAVE_SLANG_SUPPORT
      libcrypto OFF HAVE_LIBCRYPTO_SUPPORT
      libunwind on HAVE_LIBUNWIND_SUPPORT
      libdw-dwarf-unwind on HAVE_DWARF_SUPPORT
      zlib on HAVE_ZLIB_SUPPORT
      lzma on HAVE_LZMA_SUPPORT
      get_cpuid OFF HAVE_AUXTRACE_SUPPORT
      bpf OFF HAVE_LIBBPF_SUPPORT
      aio on HAVE_AIO_SUPPORT
      zstd on HAVE_ZSTD_SUPPORT
      libpfm4 ? HAVE_LIBPFM
      libtraceevent on HAVE_LIBTRACEEVENT
      """;

  private BuildOptions() {}

  public static List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (String line :
        FEATURES.replace("?", Libpfm.load() == null ? "OFF" : "on").lines().toList()) {
      lines.add("%22s: [ %-3s ]  # %s".formatted((Object[]) line.split(" ", -1)));
    }
    return lines;
  }
}
