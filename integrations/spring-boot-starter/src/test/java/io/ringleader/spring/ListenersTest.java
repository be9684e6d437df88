package io.ringleader.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.Election;
import io.ringleader.ElectionStatus;
import io.ringleader.LeaderChange;
import io.ringleader.LeaderListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.Order;

class ListenersTest extends SimulatedTest {
  static class Listeners {
    final List<String> toBeans = new CopyOnWriteArrayList<>();
    final List<String> toReports = new CopyOnWriteArrayList<>();
    final List<String> events = new CopyOnWriteArrayList<>();

    @Bean
    LeaderListener second(Election injectable) {
      return change -> toBeans.add("second " + describe(change));
    }

    @Bean
    @Order(1)
    LeaderListener first() {
      return change -> toBeans.add("first " + describe(change));
    }

    @Bean
    @ListensTo("reports")
    LeaderListener reports() {
      return change -> toReports.add(describe(change));
    }

    @EventListener
    void on(LeaderChange change) {
      events.add(describe(change));
    }

    private static String describe(LeaderChange change) {
      return change.election() + " " + change.current().map(l -> l.member().name()).orElse("-");
    }
  }

  @Test
  void beansHearTheirElectionAndEventsCoverAll() {
    runner
        .withUserConfiguration(Listeners.class)
        .withPropertyValues("ringleader.default-election=jobs", "ringleader.extra-elections= x ,,")
        .run(
            context -> {
              simulation.advance(SETTLE);
              Listeners heard = context.getBean(Listeners.class);

              assertThat(context.getBean(Election.class).name()).isEqualTo("jobs");
              assertThat(heard.toBeans).containsExactly("first jobs own", "second jobs own");
              assertThat(heard.toReports).containsExactly("reports own");
              assertThat(heard.events)
                  .containsExactlyInAnyOrder("jobs own", "reports own", "x own");

              follow("jobs");
              assertThat(heard.events).last().isEqualTo("jobs other");
            });
  }

  @Test
  void aLeaderFromBeforeStartUpIsAnnounced() {
    follow("default");
    runner
        .withUserConfiguration(Listeners.class)
        .run(
            context -> {
              simulation.advance(SETTLE);
              assertThat(context.getBean(Listeners.class).events).contains("default other");
            });
  }

  @Test
  void aBlankDefaultElectionIsNotSet() {
    runner
        .withPropertyValues("ringleader.default-election= ")
        .run(context -> assertThat(context.getBean(Election.class).name()).isEqualTo("default"));
  }

  @Test
  void aMisspeltPropertyIsRefusedBesideTheApplicationsOwnCluster() {
    runner
        .withPropertyValues("ringleader.campain=false")
        .run(
            context ->
                assertThat(context.getStartupFailure())
                    .hasStackTraceContaining("ringleader.campain is not a property"));
  }

  /** Lets the successor announce itself while it is being destroyed. */
  class ShortLived implements LeaderListener, DisposableBean {
    final List<LeaderChange> heardTooLate = new CopyOnWriteArrayList<>();
    volatile boolean destroyed;

    @Override
    public void onLeaderChanged(LeaderChange change) {
      if (destroyed) {
        heardTooLate.add(change);
      }
    }

    @Override
    public void destroy() {
      destroyed = true;
      follow("default");
    }
  }

  @Test
  void aDestroyedBeanHearsNothing() {
    ShortLived listener = new ShortLived();
    runner
        .withBean(ShortLived.class, () -> listener, bean -> bean.setDependsOn("ringleaderElection"))
        .run(context -> lead("default"));

    assertThat(listener.destroyed).isTrue();
    assertThat(listener.heardTooLate).isEmpty();
  }

  @Test
  void aWitnessNeverCampaigns() {
    runner
        .withUserConfiguration(Listeners.class)
        .withPropertyValues("ringleader.campaign=false")
        .run(
            context ->
                assertThat(own.status().elections())
                    .hasSize(2)
                    .noneMatch(ElectionStatus::isWilling));
  }

  @Test
  void stoppingWithdrawsEverywhereAndStartingAgainRestoresIt() {
    runner
        .withPropertyValues("ringleader.extra-elections=abandoned")
        .run(
            context -> {
              own.election("by-hand").campaign();
              own.election("abandoned").withdraw().join();
              lead("default");

              context.stop();
              assertThat(own.status().elections()).noneMatch(ElectionStatus::isWilling);

              context.start();
              assertThat(own.status().elections())
                  .filteredOn(ElectionStatus::isWilling)
                  .extracting(ElectionStatus::name)
                  .containsExactly("by-hand", "default");
            });
  }
}
