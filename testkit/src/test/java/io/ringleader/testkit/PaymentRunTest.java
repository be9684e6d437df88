package io.ringleader.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.ringleader.Cluster;
import io.ringleader.Election;
import io.ringleader.Guarantee;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PaymentRunTest {
  private final Simulation simulation = new Simulation();
  private final List<String> payers = new CopyOnWriteArrayList<>();

  @AfterEach
  void closeSimulation() {
    simulation.close();
  }

  @Test
  void anotherMemberPaysOnceTheLeaderIsCutOff() {
    Cluster a = start("a", 3);
    start("b", 2);
    start("c", 1);
    simulation.advance(Duration.ofSeconds(90));
    assertEquals(List.of("a", "a"), payers);

    simulation.partition(a);
    simulation.advance(Duration.ofSeconds(90));

    assertFalse(a.election("payments").isLeader());
    assertEquals(List.of("a", "a", "b", "b"), payers);
  }

  private Cluster start(String name, int priority) {
    Cluster cluster =
        simulation
            .builder("shop", Guarantee.exclusive("a", "b", "c"))
            .memberName(name)
            .priority(priority)
            .start();
    Election election = cluster.election("payments");
    election.whileLeader(
        leadership -> {
          while (leadership.isValid()) {
            payers.add(name);
            simulation.sleep(Duration.ofMinutes(1));
          }
        });
    election.campaign();
    return cluster;
  }
}
