package io.ringleader.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.internal.protocol.Fixture;
import io.ringleader.internal.protocol.Node;
import io.ringleader.internal.protocol.effect.Effect.Send;
import io.ringleader.internal.protocol.message.Frame;
import io.ringleader.internal.protocol.message.Message;
import io.ringleader.internal.protocol.message.Message.Ping;
import io.ringleader.internal.protocol.message.Message.Pong;
import io.ringleader.internal.protocol.message.Message.Renewal;
import io.ringleader.internal.protocol.message.Message.RenewalReply;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The member a, with a backlog of events. */
class InboxTest implements Host {
  private static final int BACKLOG = 10_000;

  private final Fixture fixture = new Fixture("a", Fixture.EXCLUSIVE, null, "b", "c");
  private final Node node =
      new Node(fixture.context.settings, Fixture.incarnation("a"), 1, 0, null, Node.RING_HOPS);
  private Inbox inbox;
  private long now;

  @BeforeEach
  void joinTheCluster() {
    node.assume(fixture.membership.roster());
    inbox = new Inbox(this, node.longestBacklogNanos());
  }

  @Test
  void aRenewalOvertakesOtherFrames() {
    for (int stamp = 0; stamp < BACKLOG; stamp++) {
      receive(new Ping(stamp));
    }
    receive(new Renewal(1, 2, 0, Fixture.TIMEOUT, List.of()));

    assertThat(step()).hasAtLeastOneElementOfType(RenewalReply.class).doesNotContain(new Pong(100));
  }

  @Test
  void renewalsThatCameInLargeFramesAreAllAnsweredInOneStep() {
    for (int round = 2; round < 6; round++) {
      List<Message> messages =
          List.of(new Ping(round), new Renewal(1, round, 0, Fixture.TIMEOUT, List.of()));
      inbox.receive(
          "b", new Frame(Fixture.incarnation("b"), Fixture.incarnation("a"), messages), 400_000);
    }

    assertThat(step()).filteredOn(RenewalReply.class::isInstance).hasSize(4);
  }

  @Test
  void theOutcomeOfAWriteOvertakesTheApplicationsCalls() {
    List<String> handled = new ArrayList<>();
    for (int i = 0; i < BACKLOG; i++) {
      inbox.post(state -> handled.add("call"));
    }
    inbox.postOutcome(state -> handled.add("outcome"));

    step();

    assertThat(handled).startsWith("outcome", "call").hasSizeLessThan(BACKLOG);
  }

  @Test
  void aMemberThatStaysBehindSaysSoUntilItHasCaughtUp() {
    for (int stamp = 0; stamp < BACKLOG; stamp++) {
      receive(new Ping(stamp));
    }

    while (!inbox.isEmpty()) {
      now += Fixture.TIMEOUT / 16;
      step();
    }
    assertThat(node.problems()).anyMatch(problem -> problem.contains("overloaded"));

    now += 2 * Fixture.TIMEOUT;
    step();
    assertThat(node.problems()).noneMatch(problem -> problem.contains("overloaded"));
  }

  private void receive(Message message) {
    Frame frame = new Frame(Fixture.incarnation("b"), Fixture.incarnation("a"), List.of(message));
    assertThat(inbox.receive("b", frame, 32)).isTrue();
  }

  private List<Message> step() {
    inbox.feed(node);
    node.setTime(now, 0);
    return node.step().stream()
        .flatMap(effect -> effect instanceof Send send ? send.frame().messages().stream() : null)
        .toList();
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public long wallMillis() {
    return 0;
  }

  @Override
  public void wake() {}

  @Override
  public void send(Object address, byte[] frame) {}

  @Override
  public void persist(long termCeiling) {}
}
