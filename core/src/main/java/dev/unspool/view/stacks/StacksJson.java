package dev.unspool.view.stacks;

import dev.unspool.base.Json;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.profile.Metric;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackHealth.Tally;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.view.Output;
import java.util.List;

/** The health of a recording's stacks, for programs. docs/stacks.md describes the members. */
public final class StacksJson {
  private StacksJson() {}

  public static void print(
      List<Metric> metrics, StackHealth health, List<CutSite> places, Output out) {
    Json json = new Json(out.stream(), 2);
    write(metrics, health, places, json);
    json.finish();
  }

  /** Writes one object. */
  public static void write(
      List<Metric> metrics, StackHealth health, List<CutSite> places, Json json) {
    members(health.total(), json.object());
    json.array("events");
    for (Metric metric : metrics) {
      members(health.of(metric), json.object().member("name", metric.name()));
      json.end();
    }
    json.end().array("places");
    for (CutSite place : places) {
      object(place, json);
    }
    json.end().end();
  }

  private static void members(Tally tally, Json json) {
    json.member("samples", tally.samples()).object("ends");
    for (End end : End.values()) {
      count(end.label(), tally.stacks(end), json);
    }
    json.end().object("origins");
    for (Origin origin : Origin.values()) {
      count(origin.label(), tally.frames(origin), json);
    }
    json.end();
  }

  private static void count(String name, long count, Json json) {
    if (count > 0) {
      json.member(name, count);
    }
  }

  private static void object(CutSite place, Json json) {
    Binary binary = place.location().binary();
    BuildId id = binary.buildId();
    json.object()
        .member("end", place.end().label())
        .member("samples", place.stacks())
        .member("binary", binary.name())
        .member("build_id", id == null ? null : id.hex())
        .member("function", place.location().function())
        .member("address", "0x" + Long.toHexString(place.location().address()))
        .member("cause", "They " + place.advice().cause() + ".")
        .member("remedy", place.advice().remedy())
        .end();
  }
}
