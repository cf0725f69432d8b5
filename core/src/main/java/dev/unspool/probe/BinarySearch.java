package dev.unspool.probe;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.elf.ElfFile;
import dev.unspool.isa.Architectures;
import dev.unspool.linux.Proc;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;

/** Finds the binary that a probe names without a folder. */
final class BinarySearch {
  private BinarySearch() {}

  /** Looks here, then among programs, then among libraries, where libc stands for libc.so.6. */
  static String pathOf(String name) {
    if (name.contains("/")) {
      return name;
    }
    for (String folder :
        (".:" + Objects.requireNonNullElse(System.getenv("PATH"), "")).split(":", -1)) {
      if (!folder.isEmpty() && Files.isRegularFile(Text.path(folder + "/" + name))) {
        return folder + "/" + name;
      }
    }
    String multiarch = "/usr/lib/" + Architectures.host().machineName() + "-linux-gnu";
    for (String folder : List.of("/usr/local/lib", multiarch, "/usr/lib64", "/usr/lib")) {
      for (String file : Proc.names(folder)) {
        if (file.equals(name)
            || file.startsWith(name + ".so.")
            || (name.endsWith(".so") && file.startsWith(name + "."))) {
          if (ElfFile.at(TreePath.local(folder + "/" + file))
              != null) { // libc.so is a linker script
            return folder + "/" + file;
          }
        }
      }
    }
    throw new Failure("there is no program or library '" + name + "'; give its path");
  }
}
