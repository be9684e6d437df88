package io.ringleader.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringleader.Cluster;
import io.ringleader.Election;
import io.ringleader.Guarantee;
import io.ringleader.LeaderChange;
import io.ringleader.Leadership;
import io.ringleader.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The kit's faults and settings, through its public methods. */
class SimulationTest {
  private static final Duration WHILE = Duration.ofSeconds(10);
  private static final Guarantee EXCLUSIVE = Guarantee.exclusive("a", "b", "c");

  private final Simulation simulation = new Simulation();

  @AfterEach
  void closeSimulation() {
    simulation.close();
  }

  @Test
  void sameSeedGivesTheSameRunAndAnotherSeedAnother() {
    assertThat(transcript(7))
        .hasSizeGreaterThan(5)
        .isEqualTo(transcript(7))
        .isNotEqualTo(transcript(8));
  }

  @Test
  void blockingCallsMoveTime() throws Exception {
    Election election = start(simulation, "a").election("job");
    assertThatThrownBy(() -> election.awaitLeader(Duration.ofMinutes(5)))
        .isInstanceOf(TimeoutException.class);
    assertThat(simulation.elapsed()).isEqualTo(Duration.ofMinutes(5));

    start(simulation, "b");

    assertThat(election.awaitLeader(WHILE).member().name()).isEqualTo("a");
    assertThat(simulation.elapsed().minusMinutes(5))
        .isBetween(Duration.ofSeconds(2), Duration.ofSeconds(3));
  }

  @Test
  void crashEndsLeadershipAndThreadsWithoutACallback() {
    Cluster a = startThree();
    Election election = a.election("job");
    List<LeaderChange> changes = new CopyOnWriteArrayList<>();
    AtomicReference<Thread> task = new AtomicReference<>();
    election.addListener(changes::add);
    election.whileLeader(
        term -> {
          task.set(Thread.currentThread());
          new CountDownLatch(1).await();
        });
    simulation.advance(Duration.ZERO);
    Leadership leadership = election.leadership().orElseThrow();

    simulation.crash(a);

    assertThat(leadership.isValid()).isFalse();
    assertThat(task.get().isAlive()).isFalse();
    assertThat(election.leader()).isEmpty();
    assertThat(simulation.advanceUntil(() -> leads("b"), WHILE))
        .as("no hand-over")
        .isGreaterThan(Duration.ofSeconds(1));
    assertThat(changes).hasSize(1);
  }

  @Test
  void callbackThatWasQueuedAtACrashNeverRuns() {
    Cluster a = startThree();
    List<LeaderChange> changes = new CopyOnWriteArrayList<>();
    a.election("job")
        .addListener(
            change ->
                assertThatThrownBy(new CountDownLatch(1)::await)
                    .isInstanceOf(InterruptedException.class));
    a.election("job").addListener(changes::add);
    simulation.advance(Duration.ZERO);

    simulation.crash(a);

    assertThat(changes).isEmpty();
  }

  @Test
  void restartKeepsSettingsAndTheSideOfAPartition() {
    Cluster a = startThree();
    simulation.partition(a);

    Cluster restarted = simulation.restart(a);
    Cluster newcomer = start(simulation, "d");
    simulation.advance(WHILE);

    assertThat(simulation.member(" A ")).isSameAs(restarted);
    assertThat(restarted.members()).containsExactly(a.self());
    assertThat(newcomer.members()).extracting(Member::name).containsExactly("b", "c", "d");
    simulation.heal();
    simulation.advance(WHILE);
    assertThat(restarted.members()).hasSize(4);
  }

  @Test
  void cutDropsOneDirectionOnly() {
    Cluster a = startThree();
    simulation.cut(simulation.member("b"), a);
    simulation.cut(simulation.member("c"), a);

    a.election("job").leadership().orElseThrow().resign().join();

    // b has heard a's release, but a does not hear of b's victory.
    simulation.advanceUntil(() -> leads("b"), Duration.ofMillis(10));
    simulation.advance(WHILE);
    assertThat(a.election("job").leader()).isEmpty();
  }

  @Test
  void stateDirectoryIsNeverTouched(@TempDir Path temporary) throws Exception {
    Path directory = temporary.resolve("state");
    Cluster a =
        simulation
            .builder("shop", Guarantee.fenced("a"))
            .memberName("a")
            .stateDirectory(directory)
            .start();
    a.election("job").campaign();

    a.election("job").awaitLeader(WHILE);

    assertThat(directory).doesNotExist();
  }

  @Test
  void generatedNamesAreRepeatable() {
    Simulation.Builder builder = simulation.builder("shop", Guarantee.available());

    assertThat(List.of(builder.start(), builder.start()))
        .extracting(cluster -> cluster.self().name())
        .containsExactly("member-1", "member-2");
  }

  @Test
  void unmetConditionFailsWithEachMembersStatus() {
    start(simulation, "a");

    assertThatThrownBy(() -> simulation.advanceUntil(() -> leads("a"), WHILE))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("10000 ms", "these are missing: b, c");
  }

  @Test
  void waitThatCannotEndSaysWhy() {
    Cluster a = startThree();
    simulation.pause(a);

    assertThatThrownBy(a.election("job").withdraw()::join)
        .hasMessageContaining("crashed or paused");
    assertThatThrownBy(a::close).hasMessageContaining("is it paused?");
  }

  @Test
  void mistakesAreNamed() {
    Cluster a = start(simulation, "a");
    assertThatThrownBy(() -> simulation.advance(Duration.ofSeconds(-1)))
        .hasMessageContaining("duration is PT-1S");
    assertThatThrownBy(() -> simulation.member("x")).hasMessageContainingAll("'x'", "[a]");
    assertThatThrownBy(simulation::partition).hasMessageContaining("side is empty");
    assertThatThrownBy(() -> simulation.cut(a, a)).hasMessageContaining("pass two members");
    assertThatThrownBy(simulation.builder("shop", EXCLUSIVE)::start)
        .hasMessageContaining("memberName is not set");
    assertThatThrownBy(simulation.builder("other", Guarantee.available())::start)
        .hasMessageContainingAll("'other'", "'shop'");
    try (Simulation other = new Simulation()) {
      assertThatThrownBy(() -> other.crash(a)).hasMessageContaining("not from this simulation");
    }
    simulation.restart(a);
    assertThatThrownBy(() -> simulation.pause(a)).hasMessageContaining("has crashed or closed");
    assertThatThrownBy(() -> simulation.restart(a)).hasMessageContaining("restarted already");
    simulation.close();
    assertThatThrownBy(() -> simulation.advance(WHILE))
        .hasMessageContaining("simulation is closed");
  }

  @Test
  void manualShowsTheExampleAsItIsTested() throws IOException {
    String example =
        Files.readString(Path.of("src/test/java/io/ringleader/testkit/PaymentRunTest.java"));

    assertThat(Path.of("../docs/testing.md"))
        .content()
        .contains(example.substring(example.indexOf("class ")));
  }

  private Cluster startThree() {
    List.of("a", "b", "c").forEach(name -> start(simulation, name));
    simulation.advance(WHILE);
    return simulation.member("a");
  }

  private boolean leads(String name) {
    return simulation.member(name).election("job").isLeader();
  }

  private static Cluster start(Simulation simulation, String name) {
    Cluster cluster =
        simulation.builder("shop", EXCLUSIVE).memberName(name).priority(-name.charAt(0)).start();
    cluster.election("job").campaign();
    return cluster;
  }

  private static List<String> transcript(long seed) {
    List<String> lines = new CopyOnWriteArrayList<>();
    try (Simulation seeded = new Simulation(seed)) {
      for (String name : List.of("a", "b", "c")) {
        Election election = start(seeded, name).election("job");
        election.addListener(change -> lines.add(seeded.elapsed() + " " + name + " " + change));
        election.whileLeader(
            term -> {
              seeded.sleep(Duration.ofSeconds(3));
              throw new IOException("gives up");
            });
      }
      seeded.advance(WHILE);
      seeded.crash(seeded.member("c"));
      seeded.advance(WHILE);
    }
    return lines;
  }
}
