package dev.unspool.pipeline.join;

import java.util.Arrays;

/**
 * What has been seen of each frame, by the frame's number. A busy machine brings so many that an
 * object for each would keep the garbage collector busy, so each has a row of one array.
 */
final class Sightings {
  /** Stacks are repetitive if fewer than one in so many is new. */
  static final int REPETITIONS = 20;

  /** A frame with more candidates than this is joined only by proof. */
  static final int MAX_CANDIDATES = 4;

  // The columns. The stacks are the samples with it that were whole or proven.
  private static final int LATEST_PATH = 0;
  private static final int COUNT = 1;
  private static final int STACKS = 2;
  private static final int NOVEL_STACKS = 3;
  private static final int CANDIDATE_COUNT = 4;
  private static final int CANDIDATES = 5;
  private static final int ROW = CANDIDATES + MAX_CANDIDATES + 1;

  private int[] cells = new int[256 * ROW];

  /** Notes a frame with a path, in a sample or else in a reading. Frames are numbered in order. */
  void add(int frame, int path, boolean isSample) {
    int row = frame * ROW;
    if (row == cells.length) {
      cells = Arrays.copyOf(cells, 2 * row);
    }
    int end = row + CANDIDATES + cells[row + CANDIDATE_COUNT];
    int at = row + CANDIDATES;
    while (at < end && cells[at] != path) {
      at++;
    }
    if (at == end && end < row + ROW) {
      cells[end] = path;
      cells[row + CANDIDATE_COUNT]++;
    }
    cells[row + LATEST_PATH] = path;
    repeat(frame, isSample);
  }

  /** The same for its {@link #latestPath}. */
  void repeat(int frame, boolean isSample) {
    cells[frame * ROW + COUNT]++;
    cells[frame * ROW + STACKS] += isSample ? 1 : 0;
  }

  /** Counts a sample with it that was proven. */
  void addStack(int frame) {
    cells[frame * ROW + STACKS]++;
  }

  /** Notes that the last sample with it had a stack that was new. */
  void addNovelty(int frame) {
    cells[frame * ROW + NOVEL_STACKS]++;
  }

  int latestPath(int frame) {
    return cells[frame * ROW + LATEST_PATH];
  }

  int count(int frame) {
    return cells[frame * ROW + COUNT];
  }

  /** The paths that it has been seen with, or more than {@link #MAX_CANDIDATES} of them. */
  int[] candidates(int frame) {
    int first = frame * ROW + CANDIDATES;
    return Arrays.copyOfRange(cells, first, first + cells[frame * ROW + CANDIDATE_COUNT]);
  }

  /** Whether so few stacks above it are new that a new one hints at another caller. */
  boolean isRepetitive(int frame) {
    return cells[frame * ROW + STACKS] > REPETITIONS * cells[frame * ROW + NOVEL_STACKS];
  }
}
