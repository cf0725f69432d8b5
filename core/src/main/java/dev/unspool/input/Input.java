package dev.unspool.input;

import dev.unspool.base.Failure;
import dev.unspool.input.Opener.Need;
import dev.unspool.perfdata.PerfData;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.MissingFiles;
import java.util.List;
import java.util.function.LongConsumer;

/** An opened input of any kind. It can be read once. */
public sealed interface Input extends AutoCloseable permits Recorded, Imported {
  /** Opens a path, or standard input for "-". */
  static Input open(String name, SearchPaths places) {
    return new Opener(name, PerfData.shown(name), places, Need.ANY_PROFILE).open();
  }

  /** Opens what must be a recording or an archive. */
  static Recorded openRecording(String name, SearchPaths places) {
    return openRecording(name, PerfData.shown(name), places);
  }

  static Recorded openRecording(String name, String title, SearchPaths places) {
    return new Opener(name, title, places, Need.RECORDING).open().recording();
  }

  /** The same, so that {@link Recorded#files} can give it: a stream is stored first. */
  static Recorded openStored(String name, SearchPaths places) {
    return new Opener(name, PerfData.shown(name), places, Need.STORED_RECORDING).open().recording();
  }

  /** What messages call it. */
  String title();

  /** As in "folded stacks". */
  default String format() {
    return "a recording";
  }

  /** Fails unless it has perf's records. */
  Recorded recording();

  /** {@code progress} hears of offsets up to {@link #size}. */
  Aggregate read(AggregateOptions request, LongConsumer progress);

  /** 0 if it is not known. */
  long size();

  /** What was wrong with it, once it has been read. */
  List<String> warnings();

  /** The files that its frames have lacked so far. */
  MissingFiles missingFiles();

  /** Fails now for a damaged file within it, so that naming its frames cannot. */
  default void check() {}

  /** Lets go of a stream that was not read to its end. What has been read stays good. */
  @Override
  default void close() {}

  static Failure unreadable(String title, String cause) {
    return new Failure("cannot read " + title + ": " + cause);
  }
}
