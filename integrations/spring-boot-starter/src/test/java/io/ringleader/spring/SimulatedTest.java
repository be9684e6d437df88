package io.ringleader.spring;

import io.ringleader.Cluster;
import io.ringleader.Election;
import io.ringleader.Guarantee;
import io.ringleader.testkit.Simulation;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The application's member, which outranks the one other member, in virtual time. */
abstract class SimulatedTest {
  static final Duration SETTLE = Duration.ofSeconds(5);

  final Simulation simulation = new Simulation();
  final Cluster own = start("own", 1);
  final Cluster other = start("other", 0);
  final ApplicationContextRunner runner = Fixtures.runner().withBean(Cluster.class, () -> own);

  @AfterEach
  void closeSimulation() {
    simulation.close();
  }

  Election lead(String name) {
    Election election = own.election(name);
    simulation.advanceUntil(election::isLeader, SETTLE);
    return election;
  }

  void follow(String name) {
    other.election(name).campaign();
    simulation.advance(SETTLE);
    own.election(name).leadership().ifPresent(leadership -> leadership.resign().join());
    simulation.advanceUntil(other.election(name)::isLeader, SETTLE);
    simulation.advance(SETTLE);
  }

  private Cluster start(String name, int priority) {
    return simulation
        .builder("orders", Guarantee.available())
        .memberName(name)
        .priority(priority)
        .start();
  }
}
