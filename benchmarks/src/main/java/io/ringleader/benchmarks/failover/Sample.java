package io.ringleader.benchmarks.failover;

import com.google.common.math.Quantiles;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;

/** Trials taken together. A statistic that no trial has measured is NaN. */
record Sample(List<Trial> trials) {
  long failures() {
    return trials.stream().filter(Trial::failed).count();
  }

  double median(Metric metric) {
    double[] values = values(metric).toArray();
    return values.length == 0 ? Double.NaN : Quantiles.median().computeInPlace(values);
  }

  double worst(Metric metric) {
    return values(metric).max().orElse(Double.NaN);
  }

  double total(Metric metric) {
    return values(metric).reduce(Double::sum).orElse(Double.NaN);
  }

  private DoubleStream values(Metric metric) {
    return trials.stream()
        .map(trial -> trial.measured().get(metric))
        .filter(Objects::nonNull)
        .mapToDouble(Double::doubleValue);
  }

  static Sample of(Collection<Trial> all, Cell cell) {
    return new Sample(all.stream().filter(trial -> trial.cell().equals(cell)).toList());
  }
}
