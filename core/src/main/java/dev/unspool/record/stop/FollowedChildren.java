package dev.unspool.record.stop;

/** Which of the tasks that a watched thread starts are watched too. */
public enum FollowedChildren {
  NONE,
  THREADS,
  ALL
}
