package dev.unspool.fdo.llvm;

import dev.unspool.base.Failure;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.SymbolTable;
import dev.unspool.fdo.count.Counts;
import dev.unspool.fdo.llvm.BinaryProfileWriter.Trait;
import dev.unspool.fdo.program.Program;
import dev.unspool.fdo.source.CountSummary;
import dev.unspool.fdo.source.Coverage;
import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Instance;
import dev.unspool.fdo.source.SourceProfile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The profile for {@code clang -fprofile-sample-use}, in the form that the build needs. */
public final class LlvmProfile {
  /** LLVM takes the highest counts that make up this share of a million for hot. */
  private static final int HOT = 990_000;

  public final byte[] content;
  public final Coverage coverage;
  public final int functions;

  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private int contexts;

  public LlvmProfile(Program program, Counts counts) {
    boolean isFlowSensitive = program.hasSymbol("__llvm_fs_discriminator__");
    if (isFlowSensitive) {
      traits.add(Trait.FLOW_SENSITIVE);
    }
    Map<FunctionName, Instance> all;
    ElfFile probed = program.withPseudoProbes();
    if (probed != null) {
      PseudoProbes probes = readProbes(program, probed);
      ProbeProfile profile = new ProbeProfile(program, probes, counts);
      coverage = profile.coverage;
      traits.add(Trait.PROBES);
      all = counts.contexts.size() > 0 ? profile.tree.sums() : profile.tree.nested();
      List<InContext> entries =
          counts.contexts.size() > 0 ? warmContexts(profile.tree, all) : alone(all.values());
      content = new BinaryProfileWriter(traits, probes::checksum).write(entries, all.values());
    } else {
      SourceProfile profile = new SourceProfile(program, counts, new LlvmDialect(isFlowSensitive));
      coverage = profile.coverage;
      all = profile.functions;
      content =
          isText()
              ? TextProfileWriter.write(all.values())
              : new BinaryProfileWriter(traits, _ -> 0).write(alone(all.values()), all.values());
    }
    functions = all.size();
  }

  private static PseudoProbes readProbes(Program program, ElfFile file) {
    try {
      PseudoProbes probes = new PseudoProbes(file.bytes(".pseudo_probe_desc"));
      SymbolTable symbols = program.symbols();
      for (int symbol = 0; symbols != null && symbol < symbols.count(); symbol++) {
        if (symbols.type(symbol) == SymbolTable.FUNC && symbols.section(symbol) != null) {
          probes.addSymbol(symbols.name(symbol), symbols.address(symbol));
        }
      }
      probes.read(file.bytes(ElfFile.PSEUDO_PROBES));
      return probes;
    } catch (Malformed damaged) {
      throw new Failure(
          "the pseudo-probes of " + program.name + " are damaged: " + damaged.message());
    }
  }

  /** Only a hot call is inlined for its profile, so a colder context would be of no use. */
  private List<InContext> warmContexts(ContextTree tree, Map<FunctionName, Instance> sums) {
    traits.add(Trait.CONTEXTS);
    tree.trim(new CountSummary(sums.values()).cutoff(HOT).least());
    List<InContext> entries = tree.contexts();
    contexts = entries.size();
    return entries;
  }

  private static List<InContext> alone(Collection<Instance> functions) {
    List<InContext> entries = new ArrayList<>();
    for (Instance function : functions) {
      entries.add(new InContext(List.of(), function));
    }
    return entries;
  }

  public boolean isText() {
    return traits.isEmpty();
  }

  /** What sets it apart, as in " (binary: pseudo-probes, 12 contexts)". */
  public String form() {
    List<String> words = new ArrayList<>();
    for (Trait trait : traits) {
      words.add(
          switch (trait) {
            case FLOW_SENSITIVE -> "flow-sensitive discriminators";
            case PROBES -> "pseudo-probes";
            case CONTEXTS -> contexts + (contexts == 1 ? " context" : " contexts");
          });
    }
    return isText() ? "" : " (binary: " + String.join(", ", words) + ")";
  }
}
