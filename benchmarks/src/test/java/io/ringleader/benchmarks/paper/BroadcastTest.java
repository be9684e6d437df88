package io.ringleader.benchmarks.paper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class BroadcastTest {
  @Test
  void withoutLossTakesOneDelayAndLoadsOnlyTheLeader() {
    Outcome once = Broadcast.once(100, 0, 1);

    assertThat(once.informed()).isEqualTo(100);
    assertThat(once.announceDelays()).isOne();
    assertThat(once.announceMessages()).isEqualTo(99);
    assertThat(once.busiestSent()).isEqualTo(99);
    assertThat(Broadcast.untilAcknowledged(100, 0, 1).announceMessages()).isEqualTo(2 * 99L);
  }

  @Test
  void underLossReachesEveryoneOnlyIfRepeated() {
    Outcome repeated = Broadcast.untilAcknowledged(2000, 0.3, 1);

    assertThat(Broadcast.once(2000, 0.3, 1).informed()).isCloseTo(1400, withinPercentage(5));
    assertThat(repeated.informed()).isEqualTo(2000);
    assertThat((double) repeated.busiestSent())
        .as("a try succeeds when both its messages arrive")
        .isCloseTo(2000 / (0.7 * 0.7), withinPercentage(5));
  }
}
