package io.ringleader.example.spring;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.ringleader.example.spring.Replica.Stamp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "Process.destroy() runs no shutdown hook there")
class RollingRestartIT {
  private final List<Replica> replicas = new ArrayList<>();

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @AfterEach
  void killReplicas() throws InterruptedException {
    for (Replica replica : replicas) {
      replica.kill();
    }
  }

  @Test
  void theJobNeverRunsTwiceAtOnceAndFollowersRedirect() throws Exception {
    startReplicas();
    for (int restarts = 0; restarts < 3; restarts++) {
      Replica leader = awaitSteadyLeader();
      assertThat(leader.stop()).as("%s has stopped", leader.name()).isTrue();
      // It comes back outranked, so that each of the three has to hand over in its turn.
      leader.start(-1);
    }
    awaitSteadyLeader();

    List<Stamp> stamps = mergedStamps();
    assertThat(stamps).hasSizeGreaterThanOrEqualTo(7);
    assertThat(stamps.stream().map(Stamp::member).distinct()).hasSize(3);
    for (int i = 0; i < stamps.size(); i++) {
      Stamp stamp = stamps.get(i);
      assertThat(stamp.what())
          .as("%s of %s", stamp, stamps)
          .isEqualTo(i % 2 == 0 ? "start" : "end");
      if (i % 2 == 1) {
        assertThat(stamp.member()).isEqualTo(stamps.get(i - 1).member());
        assertThat(stamp.term()).isEqualTo(stamps.get(i - 1).term());
      } else if (i > 0) {
        assertThat(stamp.term()).isGreaterThan(stamps.get(i - 1).term());
        System.out.printf(
            "%s started the job %d ms after %s had ended it%n",
            stamp.member(),
            (stamp.nanos() - stamps.get(i - 1).nanos()) / 1_000_000,
            stamps.get(i - 1).member());
      }
    }
  }

  /** Waits until all three are ready to vote and lead, one runs the job, and two redirect to it. */
  private Replica awaitSteadyLeader() throws IOException {
    Replica[] leader = new Replica[1];
    await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(200))
        .ignoreExceptionsInstanceOf(IOException.class)
        .untilAsserted(
            () -> {
              for (Replica replica : replicas) {
                assertThat(replica.get("/actuator/ringleader").body())
                    .contains(
                        "\"reachableVoters\":[\"orders-1\",\"orders-2\",\"orders-3\"]",
                        "\"willing\":true",
                        "\"problems\":[]");
              }
              leader[0] = runningTheJob();
              for (Replica replica : replicas) {
                assertServesOrRedirects(replica, leader[0]);
              }
            });
    return leader[0];
  }

  private Replica runningTheJob() throws IOException {
    List<Stamp> stamps = mergedStamps();
    assertThat(stamps).last().extracting(Stamp::what).isEqualTo("start");
    String name = stamps.get(stamps.size() - 1).member();
    return replicas.stream().filter(replica -> replica.name().equals(name)).findAny().orElseThrow();
  }

  private static void assertServesOrRedirects(Replica replica, Replica leader) throws Exception {
    HttpResponse<String> response = replica.get("/orders");
    if (replica.equals(leader)) {
      assertThat(response.body()).isEqualTo("served by " + leader.name() + "\n");
    } else {
      assertThat(response.statusCode()).isEqualTo(307);
      assertThat(response.headers().firstValue("Location")).hasValue(leader.url("/orders"));
    }
  }

  private List<Stamp> mergedStamps() throws IOException {
    List<Stamp> stamps = new ArrayList<>();
    for (Replica replica : replicas) {
      stamps.addAll(replica.stamps());
    }
    stamps.sort(Comparator.comparingLong(Stamp::nanos));
    return stamps;
  }

  private void startReplicas() throws IOException {
    List<Integer> ports = freePorts(6);
    String seeds = ports.stream().limit(3).map(port -> "127.0.0.1:" + port).collect(joining(","));
    for (int i = 0; i < 3; i++) {
      Replica replica = new Replica(i + 1, ports.get(3 + i), ports.get(i), seeds, directory);
      replicas.add(replica);
      replica.start(0);
    }
  }

  /** Below the range that the system hands out, where a restart could find its port taken. */
  private static List<Integer> freePorts(int count) {
    List<Integer> ports = new ArrayList<>();
    int first = 20_000 + (int) (ProcessHandle.current().pid() % 1000) * 10;
    for (int port = first; port < 32_000 && ports.size() < count; port++) {
      try (ServerSocket free = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        ports.add(free.getLocalPort());
      } catch (IOException taken) {
        // Try the next.
      }
    }
    assertThat(ports).hasSize(count);
    return ports;
  }
}
