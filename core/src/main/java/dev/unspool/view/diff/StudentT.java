package dev.unspool.view.diff;

/** Student's t distribution, for whole degrees of freedom. */
final class StudentT {
  private static final int BISECTIONS = 50;

  private StudentT() {}

  /** The value that is passed, in either direction, with this chance. */
  static double critical(double chance, int freedom) {
    double low = 0;
    double high = Math.PI / 2;
    for (int step = 0; step < BISECTIONS; step++) {
      double angle = (low + high) / 2;
      if (1 - within(angle, freedom) > chance) {
        low = angle;
      } else {
        high = angle;
      }
    }
    return Math.sqrt(freedom) * Math.tan(high);
  }

  /** The chance that |t| is under sqrt(freedom) tan(angle), which is a finite series of cosines. */
  private static double within(double angle, int freedom) {
    double cosine = Math.cos(angle);
    boolean isOdd = freedom % 2 == 1;
    double term = isOdd ? cosine : 1;
    double sum = 0;
    for (int power = freedom % 2; power <= freedom - 2; power += 2) {
      sum += term;
      term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return isOdd ? (angle + Math.sin(angle) * sum) * 2 / Math.PI : Math.sin(angle) * sum;
  }
}
