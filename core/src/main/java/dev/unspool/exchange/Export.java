package dev.unspool.exchange;

import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import java.util.List;

/** What is to be written, in whatever format. */
public record Export(Aggregate aggregate, Names names, ThreadGrouping threads) {
  public Profile profile() {
    return aggregate.profile();
  }

  public List<Track> tracks() {
    return Track.of(profile(), threads);
  }
}
