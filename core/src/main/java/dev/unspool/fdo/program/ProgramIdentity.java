package dev.unspool.fdo.program;

import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.Image;
import dev.unspool.profile.Aggregate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Which of an input's binaries are the program: by build id, or where there is none, by name. */
public final class ProgramIdentity {
  public final List<Binary> same = new ArrayList<>();

  /** Those that have its name but another build id. */
  public final List<Binary> otherBuilds = new ArrayList<>();

  public ProgramIdentity(Program program, Aggregate input, boolean ignoresBuildId) {
    List<Binary> namesakes = new ArrayList<>();
    for (Binary binary : binariesOf(input)) {
      BuildId id = binary.buildId();
      if (id != null && program.file().isBuild(id)) {
        same.add(binary);
      } else if (id != null && !ignoresBuildId) {
        if (isNamesake(program, binary)) {
          otherBuilds.add(binary);
        }
      } else if (binary.name().equals(program.image.name()) || isCopy(program, binary)) {
        same.add(binary);
      } else if (isNamesake(program, binary)) {
        namesakes.add(binary);
      }
    }
    if (same.isEmpty()) {
      same.addAll(namesakes);
    }
  }

  /** The binaries that the input has addresses in. */
  public static Set<Binary> binariesOf(Aggregate input) {
    Set<Binary> binaries = new LinkedHashSet<>();
    for (int frame = 0; frame < input.frames().size(); frame++) {
      binaries.add(input.frames().binary(frame));
    }
    return binaries;
  }

  /** Whether the file that lies at the recorded path today is of the program's build. */
  private static boolean isCopy(Program program, Binary binary) {
    BuildId id = program.file().buildId();
    Image image = id != null && binary.kind() == Binary.Kind.FILE ? binary.image() : null;
    return id != null && image != null && image.file().isBuild(id);
  }

  private static boolean isNamesake(Program program, Binary binary) {
    String own = Text.baseName(program.name);
    String recorded = Text.baseName(binary.name());
    return switch (binary.kind()) {
      case KERNEL -> own.startsWith("vmlinux");
      case MODULE ->
          binary.shortName().equals("[" + own.replace(".ko", "").replace('-', '_') + "]");
      case FILE -> recorded.equals(own) || recorded.equals(Text.baseName(program.image.name()));
      case VDSO, JIT, JIT_LOAD, LANGUAGE, MEMORY -> false;
    };
  }
}
