package io.ringleader.spring;

import static io.ringleader.spring.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ringleader.Election;
import io.ringleader.LeaderChange;
import io.ringleader.LeaderListener;
import io.ringleader.Leadership;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

class LeaderOnlyTest extends SimulatedTest {
  private final ExecutorService scheduler = Executors.newSingleThreadExecutor();
  private final List<Object> seen = new ArrayList<>();
  private final Stubborn stubborn = new Stubborn();

  static class Jobs {
    @LeaderOnly
    public void run(Callable<?> work) throws Exception {
      work.call();
    }

    @LeaderOnly("${reports.election:reports}")
    void report(Callable<?> work) throws Exception {
      work.call();
    }
  }

  /** Notes an interrupt, goes on until it is released, and returns with the flag set. */
  private static final class Stubborn implements Callable<Void> {
    final CountDownLatch release = new CountDownLatch(1);
    volatile boolean started;
    volatile boolean interrupted;

    @Override
    public Void call() {
      started = true;
      try {
        release.await();
      } catch (InterruptedException e) {
        interrupted = true;
        Uninterruptibles.awaitUninterruptibly(release);
        Thread.currentThread().interrupt();
      }
      return null;
    }
  }

  @AfterEach
  void stopScheduler() {
    stubborn.release.countDown();
    scheduler.shutdownNow();
  }

  @Test
  void runsOnlyWhileLeadingItsOwnElection() {
    withJobs(
        jobs -> {
          jobs.run(() -> seen.add("before any leader"));
          long term = lead("default").leadership().orElseThrow().term();
          follow("reports");
          jobs.run(() -> seen.add(CurrentLeadership.get().term()));
          jobs.report(() -> seen.add("report as follower"));
          follow("default");
          jobs.run(() -> seen.add("as follower"));
          other.election("reports").withdraw().join();
          lead("reports");
          jobs.report(() -> seen.add("report"));

          assertThat(seen).containsExactly(term, "report");
          assertThatThrownBy(CurrentLeadership::get).hasMessageContaining("not in a @LeaderOnly");
        });
  }

  @Test
  void anExceptionReachesTheCallerAndLeavesTheMemberLeading() {
    withJobs(
        jobs -> {
          Election election = lead("default");
          IOException failure = new IOException();
          Callable<?> failing =
              () -> {
                throw failure;
              };
          assertThatThrownBy(() -> jobs.run(failing)).isSameAs(failure);
          assertThat(election.isLeader()).isTrue();

          CompletableFuture<Void> handOver = election.withdraw();
          simulation.advanceUntil(handOver::isDone, Duration.ofMillis(100));
        });
  }

  @Test
  void handOverInterruptsACallWaitsForItAndLeaksNoInterrupt() {
    withJobs(
        jobs -> {
          Election election = lead("default");
          other.election("default").campaign();
          simulation.advance(SETTLE);
          Future<Boolean> flagAfterCall = startStubborn(jobs);

          CompletableFuture<Void> handOver = election.withdraw();
          simulation.advance(SETTLE);
          eventually().until(() -> stubborn.interrupted);
          assertThat(handOver).isNotDone();
          assertThat(other.election("default").isLeader()).isFalse();

          stubborn.release.countDown();
          assertThat(flagAfterCall.get()).isFalse();
          simulation.advanceUntil(other.election("default")::isLeader, Duration.ofSeconds(1));
        });
  }

  @Test
  void anExpiredTermInterruptsAndNoNewTermStartsBesideTheOldCall() {
    withJobs(
        jobs -> {
          Election election = lead("default");
          simulation.advance(SETTLE);
          Future<Boolean> flagAfterCall = startStubborn(jobs);

          simulation.pause(own);
          simulation.advance(SETTLE);
          simulation.resume(own);
          simulation.advance(SETTLE);
          eventually().until(() -> stubborn.interrupted);
          assertThat(election.isLeader()).isFalse();

          stubborn.release.countDown();
          assertThat(flagAfterCall.get()).isFalse();
          lead("default");
        });
  }

  @Test
  void aTermThatEndsBeforeItsTasksStartIsDrainedToo() {
    CountDownLatch slowListener = new CountDownLatch(1);
    withJobs(
        jobs -> {
          own.election("default").addListener(blockedOnElected(slowListener));
          Election election = lead("default");
          Future<Boolean> flagAfterCall = startStubborn(jobs);

          CompletableFuture<Void> handOver = election.withdraw();
          simulation.advance(Duration.ofMillis(100));
          eventually().until(() -> stubborn.interrupted);
          slowListener.countDown();
          simulation.advance(SETTLE);
          assertThat(handOver).isNotDone();

          stubborn.release.countDown();
          assertThat(flagAfterCall.get()).isFalse();
          simulation.advanceUntil(handOver::isDone, Duration.ofSeconds(1));
        });
  }

  @Test
  void aBlockedListenerDoesNotDelayTheInterrupt() {
    CountDownLatch slowListener = new CountDownLatch(1);
    withJobs(
        jobs -> {
          Election election = lead("default");
          simulation.advance(SETTLE);
          election.addListener(blockedOnElected(slowListener));
          Future<Boolean> flagAfterCall = startStubborn(jobs);

          CompletableFuture<Void> handOver = election.withdraw();
          simulation.advance(SETTLE);

          eventually().until(() -> stubborn.interrupted);
          assertThat(handOver).isNotDone();
          slowListener.countDown();
          stubborn.release.countDown();
          assertThat(flagAfterCall.get()).isFalse();
        });
  }

  @Test
  void anInnerCallClearsOnlyItsOwnInterrupt() {
    withJobs(
        jobs -> {
          Leadership outer = lead("default").leadership().orElseThrow();
          lead("reports");
          jobs.run(
              () -> {
                jobs.report(() -> endTerms("reports"));
                seen.add(Thread.interrupted());
                return seen.add(CurrentLeadership.get().equals(outer));
              });
          own.election("reports").campaign();
          lead("reports");
          jobs.run(
              () -> {
                jobs.report(() -> endTerms("default", "reports"));
                return seen.add(Thread.currentThread().isInterrupted());
              });

          assertThat(seen).containsExactly(false, true, true);
          assertThat(Thread.interrupted()).isFalse();
        });
  }

  static class Sleeper {
    static volatile Callable<?> work;

    @Scheduled(cron = Scheduled.CRON_DISABLED)
    @LeaderOnly
    public void scheduled() throws Exception {
      work.call();
    }

    @LeaderOnly
    public void called() throws Exception {
      work.call();
    }
  }

  @Test
  void onlyAScheduledMethodsInterruptionIsNoError() {
    Sleeper.work =
        () -> {
          endTerms("default");
          return new CountDownLatch(1).await(60, TimeUnit.SECONDS);
        };
    runner
        .withBean(Sleeper.class)
        .run(
            context -> {
              Sleeper sleeper = context.getBean(Sleeper.class);
              lead("default");
              sleeper.scheduled();
              own.election("default").campaign();
              lead("default");
              assertThatThrownBy(sleeper::called).isInstanceOf(InterruptedException.class);
            });
  }

  static class Payments implements Consumer<Runnable> {
    @Override
    @Transactional
    @LeaderOnly
    public void accept(Runnable work) {
      work.run();
    }
  }

  @EnableTransactionManagement
  static class Transactions {
    static final List<Leadership> begunUnder = new ArrayList<>();

    @Bean
    @SuppressWarnings("serial")
    DataSourceTransactionManager transactionManager() {
      DataSource database = new DriverManagerDataSource("jdbc:h2:mem:");
      return new DataSourceTransactionManager(database) {
        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {
          begunUnder.add(CurrentLeadership.get());
          super.doBegin(transaction, definition);
        }
      };
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void wrapsTheTransactionAlsoBehindAnInterfaceProxy() {
    runner
        .withUserConfiguration(Transactions.class)
        .withBean(Payments.class)
        .run(
            context -> {
              Consumer<Runnable> payments = context.getBean(Consumer.class);
              payments.accept(() -> seen.add("as follower"));
              Leadership leadership = lead("default").leadership().orElseThrow();
              payments.accept(() -> seen.add("as leader"));

              assertThat(seen).containsExactly("as leader");
              assertThat(Transactions.begunUnder).containsExactly(leadership);
            });
  }

  interface Client {
    @LeaderOnly
    void purge();
  }

  @Test
  void guardsAnInterfaceThatAFrameworkImplements() {
    MethodInterceptor generated =
        call -> {
          seen.add(call.getMethod().getName());
          return null;
        };
    runner
        .withBean(Client.class, () -> ProxyFactory.getProxy(Client.class, generated))
        .run(
            context -> {
              context.getBean(Client.class).purge();
              lead("default");
              context.getBean(Client.class).purge();
              assertThat(seen).containsOnlyOnce("purge");
            });
  }

  @Test
  void aLazyBeansElectionIsEnteredAtStartUp() {
    runner
        .withBean(Jobs.class, Jobs::new, definition -> definition.setLazyInit(true))
        .withPropertyValues("reports.election= monthly ")
        .run(
            context -> {
              lead("monthly");
              context.getBean(Jobs.class).report(() -> seen.add("report"));
              assertThat(seen).containsExactly("report");
            });
  }

  /** Withdraws from inside a call, and returns with each election's interrupt delivered. */
  @SuppressWarnings("FutureReturnValueIgnored") // Those futures wait for this call.
  private Void endTerms(String... elections) {
    for (String name : elections) {
      own.election(name).withdraw();
    }
    CompletableFuture.runAsync(() -> simulation.advance(Duration.ofMillis(100)), scheduler).join();
    assertThat(Thread.currentThread().isInterrupted()).isTrue();
    return null;
  }

  private Future<Boolean> startStubborn(Jobs jobs) {
    Future<Boolean> flagAfterCall =
        scheduler.submit(
            () -> {
              jobs.run(stubborn);
              return Thread.currentThread().isInterrupted();
            });
    eventually().until(() -> stubborn.started);
    return flagAfterCall;
  }

  private static LeaderListener blockedOnElected(CountDownLatch release) {
    return new LeaderListener() {
      @Override
      public void onLeaderChanged(LeaderChange change) {}

      @Override
      public void onElected(Leadership leadership) {
        Uninterruptibles.awaitUninterruptibly(release);
      }
    };
  }

  private interface Scenario {
    void run(Jobs jobs) throws Exception;
  }

  private void withJobs(Scenario scenario) {
    runner.withBean(Jobs.class).run(context -> scenario.run(context.getBean(Jobs.class)));
  }
}
