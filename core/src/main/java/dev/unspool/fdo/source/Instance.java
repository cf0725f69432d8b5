package dev.unspool.fdo.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The counts of a function by position, or those of one place where it was inlined. */
public final class Instance {
  public static final class Line {
    public long count;
    public final Map<FunctionName, Long> callees = new TreeMap<>();

    public void addCalls(FunctionName callee, long calls) {
      callees.put(callee, callees.getOrDefault(callee, 0L) + calls);
    }
  }

  public record Inlinee(Position position, Instance instance) {}

  public final FunctionName name;
  public final Map<Position, Line> lines = new TreeMap<>();
  private final Map<Position, Map<FunctionName, Instance>> inlined = new TreeMap<>();

  /** How much ran in it and in what is inlined into it: bytes of code, or pseudo-probes. */
  public long total;

  /** How often it was called. */
  public long head;

  public Instance(FunctionName name) {
    this.name = name;
  }

  public static Instance in(Map<FunctionName, Instance> instances, FunctionName name) {
    return instances.computeIfAbsent(name, Instance::new);
  }

  public Line line(Position position) {
    return lines.computeIfAbsent(position, _ -> new Line());
  }

  public Instance inlinedAt(Position position, FunctionName callee) {
    return in(inlined.computeIfAbsent(position, _ -> new TreeMap<>()), callee);
  }

  /** By position, and then by name. */
  public List<Inlinee> inlinees() {
    List<Inlinee> all = new ArrayList<>();
    for (Map.Entry<Position, Map<FunctionName, Instance>> site : inlined.entrySet()) {
      for (Instance callee : site.getValue().values()) {
        all.add(new Inlinee(site.getKey(), callee));
      }
    }
    return all;
  }

  public void add(Instance other) {
    total += other.total;
    head += other.head;
    for (Map.Entry<Position, Line> entry : other.lines.entrySet()) {
      Line line = line(entry.getKey());
      line.count += entry.getValue().count;
      entry.getValue().callees.forEach(line::addCalls);
    }
    for (Inlinee inlinee : other.inlinees()) {
      inlinedAt(inlinee.position, inlinee.instance.name).add(inlinee.instance);
    }
  }
}
