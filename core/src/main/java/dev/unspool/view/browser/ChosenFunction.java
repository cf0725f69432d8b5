package dev.unspool.view.browser;

import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.view.report.HistogramEntry;
import dev.unspool.view.report.RowFilter;
import java.util.List;

/**
 * A function, and the samples through which it is looked at. It goes by names, since a live profile
 * numbers its functions anew from time to time.
 *
 * @param metrics their indices
 */
record ChosenFunction(String name, String binary, List<Integer> metrics, RowFilter.Tasks tasks) {
  ChosenFunction other(Functions functions, int function) {
    return new ChosenFunction(
        functions.name(function), functions.binaryName(function), metrics, tasks);
  }

  /** {@link HistogramEntry#NO_FUNCTION} if it has no samples any more. */
  int numberIn(Functions functions) {
    for (int function = 0; function < functions.size(); function++) {
      if (functions.name(function).equals(name) && functions.binaryName(function).equals(binary)) {
        return function;
      }
    }
    return HistogramEntry.NO_FUNCTION;
  }

  Profile samplesIn(BrowsedProfile browsed) {
    Profile all = browsed.aggregate().profile();
    return all.only(
        row ->
            metrics.contains(all.labels(row).metric().index())
                && tasks.accepts(all.labels(row).task()));
  }

  List<Metric> metricsIn(BrowsedProfile browsed) {
    return metrics.stream().map(browsed.aggregate().metrics()::get).toList();
  }
}
