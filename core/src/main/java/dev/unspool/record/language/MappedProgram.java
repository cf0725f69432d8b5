package dev.unspool.record.language;

import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.elf.ElfFile;
import dev.unspool.linux.Launch;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.record.mapping.ProcMaps;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * The program of a process, or its libpython, as /proc has it now. The pipeline hears of a mapping
 * only after the first samples, which is too late for a runtime that must be asked at each.
 */
record MappedProgram(MmapRecord mmap, ElfFile file) {
  private static final int FIRST_LINE = 128;

  static List<MappedProgram> of(int pid) {
    String folder = "/proc/" + pid;
    String program = Proc.link(folder + "/exe");
    List<MappedProgram> found = new ArrayList<>();
    for (MmapRecord mmap : ProcMaps.parse(pid, pid, Proc.lines(folder + "/maps"))) {
      boolean isProgram = mmap.name().equals(program);
      if (mmap.isExecutable()
          && (isProgram || Text.baseName(mmap.name()).startsWith("libpython"))) {
        try {
          String path = folder + (isProgram ? "/exe" : "/root" + mmap.name());
          found.add(new MappedProgram(mmap, ElfFile.open(Text.path(path))));
        } catch (IOException | Malformed _) {
          // The pipeline has more ways to a file.
        }
      }
    }
    return found;
  }

  /** By its name or its "#!" line. It decides only whether an interpreter is waited for. */
  static boolean looksLikePython(Launch command) {
    String name = command.words().getFirst();
    if (Text.baseName(name).startsWith("python")) {
      return true;
    }
    for (String path : placesOf(name, command.variables())) {
      if (Files.isRegularFile(Text.path(path))) {
        String start = Text.decode(Proc.bytes(path, FIRST_LINE));
        return start.startsWith("#!") && start.split("\n", 2)[0].contains("python");
      }
    }
    return false;
  }

  private static List<String> placesOf(String name, List<String> variables) {
    List<String> places = new ArrayList<>();
    for (String variable : variables) {
      if (variable.startsWith("PATH=")) {
        for (String folder : variable.substring("PATH=".length()).split(":", -1)) {
          places.add((folder.isEmpty() ? "." : folder) + "/" + name);
        }
      }
    }
    return name.contains("/") ? List.of(name) : places;
  }
}
