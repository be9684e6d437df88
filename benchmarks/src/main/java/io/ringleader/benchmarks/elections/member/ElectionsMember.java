package io.ringleader.benchmarks.elections.member;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.ringleader.Cluster;
import io.ringleader.Election;
import io.ringleader.Guarantee;
import io.ringleader.jgroups.JGroupsCluster;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A member with a listener on each of many elections. It exits when its input ends. */
public final class ElectionsMember {
  /** A member's name is this and its number. */
  public static final String PREFIX = "member-";

  public static final Duration FAILBACK = Duration.ofSeconds(1);

  private final Cluster cluster;
  private final List<Election> elections = new ArrayList<>();
  private final AtomicLongArray changedAt;
  private final AtomicLongArray firstLedAt;

  private ElectionsMember(Cluster cluster, int count) {
    this.cluster = cluster;
    changedAt = new AtomicLongArray(count);
    firstLedAt = new AtomicLongArray(count);
  }

  /** Takes the name, guarantee, voters, failure timeout, own address, seeds and elections. */
  public static void main(String[] args) throws IOException {
    Cluster cluster =
        JGroupsCluster.builder("elections", Guarantee.of(Guarantee.Kind.valueOf(args[1]), args[2]))
            .memberName(args[0])
            .stateDirectory(Path.of(args[0] + ".state"))
            .failureTimeout(Duration.parse(args[3]))
            .failback(FAILBACK)
            .bind(args[4])
            .seeds(args[5])
            .start();
    ElectionsMember member = new ElectionsMember(cluster, Integer.parseInt(args[6]));
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      LongStream answer = member.answer(Request.valueOf(line));
      System.out.println(answer.mapToObj(Long::toString).collect(joining(" ")));
    }
    Runtime.getRuntime().halt(0);
  }

  private LongStream answer(Request request) {
    return switch (request) {
      case MEMBERS -> LongStream.of(cluster.members().size());
      case CAMPAIGN -> {
        IntStream.range(0, changedAt.length()).forEach(this::campaign);
        yield LongStream.of(0);
      }
      case LAST_CHANGE -> LongStream.of(all(changedAt).max().orElseThrow());
      case LEADERS -> elections.stream().mapToLong(ElectionsMember::leader);
      case CHANGED_AT -> all(changedAt);
      case FIRST_LED_AT -> all(firstLedAt);
      case FRAMES_SENT -> LongStream.of(cluster.status().framesSent());
      case HEAP -> {
        System.gc();
        yield LongStream.of(Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
      }
    };
  }

  private void campaign(int index) {
    Election election = cluster.election("shard-" + index);
    election.addListener(
        change -> {
          long nowNanos = System.nanoTime();
          changedAt.set(index, nowNanos);
          if (change.current().isPresent()) {
            firstLedAt.compareAndSet(index, 0, nowNanos);
          }
        });
    election.campaign();
    elections.add(election);
  }

  private static long leader(Election election) {
    return election
        .leader()
        .map(leader -> Long.parseLong(leader.member().name().substring(PREFIX.length())))
        .orElse(-1L);
  }

  private static LongStream all(AtomicLongArray stamps) {
    return IntStream.range(0, stamps.length()).mapToLong(stamps::get);
  }
}
