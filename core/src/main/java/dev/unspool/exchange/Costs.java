package dev.unspool.exchange;

import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds up rows by function. As in a report, a sample is the own cost of its physical function, and
 * counts once towards the total of each function on its stack.
 */
public final class Costs {
  /** Some samples. The sum of the squares of their periods tells how uncertain their weight is. */
  public static final class Weight {
    private long samples;
    private long period;
    private double squares;

    public void add(long count, long theirPeriod, double theirSquares) {
      samples += count;
      period += theirPeriod;
      squares += theirSquares;
    }

    public long samples() {
      return samples;
    }

    public long period() {
      return period;
    }

    public double squares() {
      return squares;
    }
  }

  /** The cost of one function. */
  public static final class Cost {
    public final int function;
    public final Weight self = new Weight();
    public final Weight total = new Weight();
    private int lastRow = -1;
    private long heaviestPeriod = -1;
    private int heaviestFrame;

    public Cost(int function) {
      this.function = function;
    }

    /** Where it is in its heaviest stack, for a function that several binaries have. */
    public int frame() {
      return heaviestFrame;
    }
  }

  private final Profile profile;
  private final Functions functions;
  private final double[] squares;

  public Costs(Profile profile, Functions functions) {
    this.profile = profile;
    this.functions = functions;
    squares = new double[profile.rowCount()];
    long[] timed = new long[squares.length];
    for (int sample = 0; sample < profile.timeline().size(); sample++) {
      double period = (double) profile.timeline().period(sample);
      squares[profile.timeline().row(sample)] += period * period;
      timed[profile.timeline().row(sample)]++;
    }
    for (int row = 0; row < squares.length; row++) {
      if (timed[row] < Math.max(1, profile.samples(row))) { // so take its samples to be alike
        double period = (double) profile.period(row);
        squares[row] = period * period / (double) Math.max(1, profile.samples(row));
      }
    }
  }

  public Weight whole(Track track) {
    Weight whole = new Weight();
    for (int row : track.rows()) {
      add(row, whole);
    }
    return whole;
  }

  /** In the order in which they were met, so a callee mostly before its callers. */
  public List<Cost> of(Track track) {
    List<Cost> costs = new ArrayList<>();
    @Nullable Cost[] byFunction = new Cost[0];
    StackTree stacks = profile.stacks();
    for (int row : track.rows()) {
      int frame = profile.leaf(row);
      for (int rest = profile.stack(row); ; rest = stacks.caller(rest)) {
        int[] levels = functions.of(frame);
        if (byFunction.length < functions.size()) {
          byFunction = Arrays.copyOf(byFunction, 2 * functions.size());
        }
        for (int depth = levels.length - 1; depth >= 0; depth--) {
          Cost cost = costOf(levels[depth], byFunction, costs);
          if (cost.lastRow != row) {
            cost.lastRow = row;
            add(row, cost.total);
            if (profile.period(row) > cost.heaviestPeriod) {
              cost.heaviestPeriod = profile.period(row);
              cost.heaviestFrame = frame;
            }
          }
        }
        if (rest == StackTree.EMPTY) {
          break;
        }
        frame = stacks.frame(rest);
      }
      add(row, costOf(functions.of(profile.leaf(row))[0], byFunction, costs).self);
    }
    return costs;
  }

  private static Cost costOf(int function, @Nullable Cost[] byFunction, List<Cost> costs) {
    Cost cost = byFunction[function];
    if (cost == null) {
      cost = new Cost(function);
      byFunction[function] = cost;
      costs.add(cost);
    }
    return cost;
  }

  private void add(int row, Weight to) {
    to.add(profile.samples(row), profile.period(row), squares[row]);
  }
}
