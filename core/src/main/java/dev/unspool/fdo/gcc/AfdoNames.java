package dev.unspool.fdo.gcc;

import dev.unspool.base.Numbering;
import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Instance;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The table of names in an {@code .afdo} file. GCC 16 keeps one source file for each spelling. So
 * where static functions share a name, each gets the suffix that the link-time optimiser would give
 * it, which GCC drops as it reads. An inlined copy must have the bare name, and then has no file.
 */
final class AfdoNames {
  private final Numbering<FunctionName> spellings = new Numbering<>();
  private final Map<String, Set<String>> filesOfName = new HashMap<>();

  AfdoNames(Collection<Instance> functions) {
    spellings.of(new FunctionName("")); // GCC takes the number 0 for no name
    functions.forEach(this::gather);
  }

  private void gather(Instance instance) {
    note(instance.name);
    for (Instance.Line line : instance.lines.values()) {
      line.callees.keySet().forEach(this::note);
    }
    for (Instance.Inlinee inlinee : instance.inlinees()) {
      gather(inlinee.instance());
    }
  }

  private void note(FunctionName name) {
    filesOfName.computeIfAbsent(name.symbol(), _ -> new HashSet<>()).add(name.file());
  }

  private boolean isShared(FunctionName name) {
    return filesOfName.getOrDefault(name.symbol(), Set.of()).size() > 1;
  }

  /** For a function's own entry. */
  int ofFunction(FunctionName name) {
    if (!isShared(name) || name.file().isEmpty()) {
      return spellings.of(name);
    }
    String suffix = ".lto_priv." + spellings.all().size();
    return spellings.of(new FunctionName(name.symbol() + suffix, name.file()));
  }

  /** For the target of a call, inlined or not. */
  int ofCallee(FunctionName name) {
    return spellings.of(isShared(name) ? new FunctionName(name.symbol()) : name);
  }

  List<FunctionName> all() {
    return spellings.all();
  }
}
