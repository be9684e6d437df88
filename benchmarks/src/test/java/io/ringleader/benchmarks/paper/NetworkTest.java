package io.ringleader.benchmarks.paper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class NetworkTest {
  @Test
  void refusesASecondLeader() {
    Network network = new Network(3);
    network.learn(0, 2);

    assertThatThrownBy(() -> network.learn(1, 1)).hasMessage("Both P2 and P1 were elected");
  }

  @Test
  void refusesARunThatElectsNobody() {
    assertThatThrownBy(() -> Bully.elect(3, List.of())).hasMessage("Nobody was elected");
  }

  @Test
  void countsTheLoadOfTheBusiestProcess() {
    Outcome outcome = Bully.elect(9, List.of(0));

    assertThat(outcome.busiestSent()).as("8 answers, 1 challenge, 8 announcements").isEqualTo(17);
    assertThat(outcome.busiestReceived()).as("8 answers, 1 announcement").isEqualTo(9);
  }
}
