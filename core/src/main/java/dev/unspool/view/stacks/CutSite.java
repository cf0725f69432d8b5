package dev.unspool.view.stacks;

import dev.unspool.elf.Binary;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackHealth.Cut;
import dev.unspool.stack.End;
import dev.unspool.stack.Language;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A function in which stacks are cut for one reason, with the cause and the remedy.
 *
 * @param location the address in it at which most of them stop
 */
public record CutSite(End end, Location location, long stacks, Advice advice) {

  /** The places of a recording, the worst first. Unnamed code of one binary is one place. */
  public static List<CutSite> of(StackHealth health, Names names) {
    List<Cut> cuts = new ArrayList<>(health.cuts());
    cuts.sort((a, b) -> Long.compare(b.stacks(), a.stacks()));
    Map<String, CutSite> byFunction = new LinkedHashMap<>();
    for (Cut cut : cuts) {
      Location at = names.of(cut.frame());
      String key = key(cut.end(), at);
      CutSite first = byFunction.get(key);
      byFunction.put(
          key,
          first == null
              ? new CutSite(cut.end(), at, cut.stacks(), adviceFor(cut, health, names))
              : new CutSite(first.end, first.location, first.stacks + cut.stacks(), first.advice));
    }
    List<CutSite> places = new ArrayList<>(byFunction.values());
    places.sort((a, b) -> Long.compare(b.stacks(), a.stacks()));
    return places;
  }

  /** Equal for the cuts that count as one place. */
  public static String key(End end, Location at) {
    return end + " " + at.binary().number() + " " + at.function();
  }

  private static Advice adviceFor(Cut cut, StackHealth health, Names names) {
    List<SourceFrame> source = cut.end() == End.NO_TABLE ? names.source(cut.frame()) : List.of();
    String file = source.isEmpty() ? null : source.getLast().file();
    Set<Language> languages = cut.end() == End.FRAMES_MISSING ? languagesOf(names) : Set.of();
    return Advice.of(cut.end(), names.of(cut.frame()), file, health.dumps(), languages);
  }

  private static Set<Language> languagesOf(Names names) {
    Set<Language> languages = new HashSet<>();
    for (Binary binary : names.frames().binaries().all()) {
      Language language = Language.mappedAs(binary.name());
      if (language != null) {
        languages.add(language);
      }
    }
    return languages;
  }

  /** As in {@code parse_expr, libparse.so}. */
  public String where() {
    String binary = location.binary().shortName();
    return location.function().equals(Location.UNKNOWN)
        ? binary
        : location.function() + ", " + binary;
  }
}
