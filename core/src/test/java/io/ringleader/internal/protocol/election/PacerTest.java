package io.ringleader.internal.protocol.election;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.internal.protocol.Fixture;
import io.ringleader.internal.protocol.effect.Context;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PacerTest {
  private final Context context = new Fixture("a", Fixture.EXCLUSIVE, null).context;
  private final Pacer pacer = new Pacer(context);

  @Test
  void nothingStartsOrWakesWhileTheMemberListens() {
    context.listenUntil = Fixture.TIMEOUT;

    assertThat(pacer.newTurn("mine").startAttempt(true)).isFalse();
    assertThat(pacer.newTurn("theirs").startRingElection(false)).isFalse();
    assertThat(wake()).isEmpty();

    context.now = pacer.deadline();
    assertThat(context.now).isEqualTo(context.listenUntil);
    assertThat(wake()).containsExactlyInAnyOrder("mine", "theirs");
  }

  @Test
  void ringElectionsStartSlowlyAndSpeedUpIfManyStillWait() {
    Map<String, Pacer.Turn> turns = new HashMap<>();
    IntStream.range(0, 400).forEach(i -> turns.put("e" + i, pacer.newTurn("e" + i)));
    List<Long> started = new ArrayList<>();

    started.add(turns.values().stream().filter(turn -> turn.startRingElection(true)).count());
    for (int interval = 0; interval < 2; interval++) {
      context.now = pacer.deadline();
      started.add(wake().stream().filter(name -> turns.get(name).startRingElection(true)).count());
    }

    assertThat(started).containsExactly(16L, 256L, 128L);
    assertThat(context.now).isEqualTo(2 * context.timing.intervalNanos());
  }

  @Test
  void aBacklogThatFoundItsLeadersIsForgotten() {
    List<Pacer.Turn> turns = IntStream.range(0, 100).mapToObj(i -> pacer.newTurn("e" + i)).toList();
    turns.forEach(turn -> turn.startRingElection(true));
    context.now = pacer.deadline();
    assertThat(wake()).hasSize(84);

    context.now += Fixture.TIMEOUT;

    assertThat(turns.stream().filter(turn -> turn.startRingElection(true))).hasSize(16);
  }

  private List<String> wake() {
    List<String> woken = new ArrayList<>();
    pacer.wake(woken::add);
    return woken;
  }
}
