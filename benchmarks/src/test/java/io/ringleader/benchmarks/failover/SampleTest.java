package io.ringleader.benchmarks.failover;

import static io.ringleader.benchmarks.failover.Metric.FAILOVER_MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SampleTest {
  private static final Cell CELL = Cell.usual(Subject.AVAILABLE, Fault.KILL);

  @Test
  void computesMedianWorstAndTotal() {
    Sample even = new Sample(Trials.taking(CELL, 9, 1, 100, 3));

    assertThat(even.median(FAILOVER_MS)).isEqualTo(6);
    assertThat(even.worst(FAILOVER_MS)).isEqualTo(100);
    assertThat(even.total(FAILOVER_MS)).isEqualTo(113);
    assertThat(new Sample(Trials.taking(CELL, 9, 1, 100)).median(FAILOVER_MS)).isEqualTo(9);
  }

  @Test
  void whatWasNotMeasuredIsNeverZero() {
    List<Trial> trials = new ArrayList<>(Trials.taking(CELL, 8));
    trials.add(Trials.failing(CELL, "timed out"));
    Sample sample = new Sample(trials);

    assertThat(sample.failures()).isEqualTo(1);
    assertThat(sample.median(FAILOVER_MS)).isEqualTo(8);
    assertThat(sample.median(Metric.STALE_ANSWERS)).isNaN();
    assertThat(sample.worst(Metric.STALE_ANSWERS)).isNaN();
    assertThat(sample.total(Metric.STALE_ANSWERS)).isNaN();
  }
}
