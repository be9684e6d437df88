package io.ringleader.testkit.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.Cluster;
import io.ringleader.Guarantee;
import io.ringleader.Guarantee.Kind;
import io.ringleader.Leadership;
import io.ringleader.testkit.Internals;
import io.ringleader.testkit.Simulation;
import io.ringleader.testkit.internal.Simulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A simulation with members named a, b, c and so on, in falling priority. Whenever one of them is
 * elected by voters, it checks that the term is the highest yet and that nobody else leads.
 */
final class Stage implements AfterEachCallback, AutoCloseable {
  static final String ELECTION = "job";
  static final Duration TIMEOUT = Duration.ofSeconds(2);
  static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);
  static final Duration HEARTBEAT = TIMEOUT.dividedBy(8);

  /** Enough for a few round trips and a disk write, and far less than any timer. */
  static final Duration MOMENT = Duration.ofMillis(10);

  final Simulation simulation;
  private final List<App> apps = new CopyOnWriteArrayList<>();
  private final AtomicLong highestTerm = new AtomicLong();
  private final List<String> log = new CopyOnWriteArrayList<>();
  private Guarantee guarantee = Guarantee.available();
  private UnaryOperator<Simulation.Builder> settings = UnaryOperator.identity();
  private volatile boolean overlapAllowed;

  Stage() {
    this(0);
  }

  Stage(long seed) {
    simulation = new Simulation(seed);
  }

  static Duration timeouts(int count) {
    return TIMEOUT.multipliedBy(count);
  }

  static Guarantee guaranteeOf(Kind kind, String voters) {
    return kind == Kind.AVAILABLE ? Guarantee.available() : Guarantee.of(kind, voters);
  }

  /** Sets the guarantee of the members that start from now on. */
  Stage guarantee(Kind kind, String voters) {
    guarantee = guaranteeOf(kind, voters);
    return this;
  }

  Stage settings(UnaryOperator<Simulation.Builder> changes) {
    settings = changes;
    return this;
  }

  Stage withDisks() {
    return settings(builder -> builder.stateDirectory(Path.of("state")));
  }

  void allowOverlap() {
    overlapAllowed = true;
  }

  /** Turns logging on, and returns the lines as they come. */
  List<String> recordLog() {
    LogProvider.setAppender(log::add);
    return log;
  }

  /** Starts members that all vote, and only observe so far. */
  List<App> startAll(Kind kind, int size) {
    List<String> names =
        IntStream.range(0, size).mapToObj(i -> Character.toString('a' + i)).toList();
    guarantee(kind, String.join(",", names));
    return names.stream().map(this::start).toList();
  }

  /** Starts members that all vote and campaign, and returns when a leads steadily. */
  void form(Kind kind, int size) {
    startAll(kind, size).forEach(App::campaign);
    advance(timeouts(2));
    assertAllFollow(a());
  }

  App start(String name) {
    Simulation.Builder builder =
        simulation.builder("shop", guarantee).memberName(name).priority('z' - name.charAt(0));
    Cluster cluster = settings.apply(builder).start();
    App app = new App(cluster, cluster.election(ELECTION), new CheckingRecorder());
    app.election().addListener(app.heard());
    apps.add(app);
    return app;
  }

  App restart(App app) {
    crash(app);
    return start(app.name());
  }

  /** Returns the process started last under this name. */
  App app(String name) {
    return apps.stream().filter(app -> app.name().equals(name)).reduce((x, y) -> y).orElseThrow();
  }

  App a() {
    return app("a");
  }

  App b() {
    return app("b");
  }

  App c() {
    return app("c");
  }

  App d() {
    return app("d");
  }

  App e() {
    return app("e");
  }

  List<App> running() {
    return apps.stream().filter(app -> app.process().isRunning()).toList();
  }

  List<App> leaders() {
    return apps.stream().filter(App::leads).toList();
  }

  Simulator simulator() {
    return Internals.simulator(simulation);
  }

  void advance(Duration duration) {
    simulation.advance(duration);
  }

  Duration until(BooleanSupplier condition, Duration limit) {
    return simulation.advanceUntil(condition, limit);
  }

  void crash(App app) {
    simulation.crash(app.cluster());
  }

  void pause(App app) {
    simulation.pause(app.cluster());
  }

  void resume(App app) {
    simulation.resume(app.cluster());
  }

  void partition(App... side) {
    simulation.partition(Arrays.stream(side).map(App::cluster).toArray(Cluster[]::new));
  }

  void cut(App from, App to) {
    simulation.cut(from.cluster(), to.cluster());
  }

  void cutBothWays(App one, App other) {
    cut(one, other);
    cut(other, one);
  }

  void heal() {
    simulation.heal();
  }

  /** Asserts that this member alone leads, and that every running member knows its term. */
  void assertAllFollow(App leader) {
    assertThat(leaders()).as("%s", leader.cluster().status()).containsExactly(leader);
    for (App app : running()) {
      assertThat(app.election().leader())
          .as("known to %s", app)
          .isEqualTo(leader.election().leader());
    }
  }

  /** Asserts that no listener is called while this much time passes. */
  void assertNoCallbacksFor(Duration duration) {
    List<String> before = transcript();
    advance(duration);
    assertThat(transcript()).isEqualTo(before);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    close();
  }

  @Override
  public void close() {
    List<App> closing = running();
    try {
      simulation.close();
    } finally {
      LogProvider.setAppender(null);
    }
    for (App app : closing) {
      assertThat(app.heard().revocations)
          .as("revocations of %s", app)
          .hasSameSizeAs(app.heard().terms);
    }
  }

  private List<String> transcript() {
    return apps.stream().map(app -> app + " heard " + app.heard().calls).toList();
  }

  private final class CheckingRecorder extends Recorder {
    private final boolean hasVoters = !guarantee.voters().isEmpty();

    @Override
    public void onElected(Leadership leadership) {
      super.onElected(leadership);
      if (hasVoters && leadership.isValid()) {
        assertThat(leadership.term()).isGreaterThan(highestTerm.getAndSet(leadership.term()));
        if (!overlapAllowed) {
          assertThat(leaders()).hasSize(1);
        }
      }
    }
  }
}
