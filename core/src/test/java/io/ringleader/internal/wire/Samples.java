package io.ringleader.internal.wire;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.primitives.ImmutableLongArray;
import io.ringleader.Guarantee;
import io.ringleader.Member;
import io.ringleader.internal.protocol.Card;
import io.ringleader.internal.protocol.Claim;
import io.ringleader.internal.protocol.Frame;
import io.ringleader.internal.protocol.Identity;
import io.ringleader.internal.protocol.Message;
import io.ringleader.internal.protocol.Message.Acknowledge;
import io.ringleader.internal.protocol.Message.Announce;
import io.ringleader.internal.protocol.Message.Ask;
import io.ringleader.internal.protocol.Message.Elect;
import io.ringleader.internal.protocol.Message.Ended;
import io.ringleader.internal.protocol.Message.Goodbye;
import io.ringleader.internal.protocol.Message.Heartbeat;
import io.ringleader.internal.protocol.Message.Hello;
import io.ringleader.internal.protocol.Message.HelloSeen;
import io.ringleader.internal.protocol.Message.Inquire;
import io.ringleader.internal.protocol.Message.NoWord;
import io.ringleader.internal.protocol.Message.Ping;
import io.ringleader.internal.protocol.Message.Pong;
import io.ringleader.internal.protocol.Message.Release;
import io.ringleader.internal.protocol.Message.Suppress;
import io.ringleader.internal.protocol.Message.TransferAnswer;
import io.ringleader.internal.protocol.Message.TransferOffer;
import io.ringleader.internal.protocol.Message.Verdict;
import io.ringleader.internal.protocol.Message.VoteReply;
import io.ringleader.internal.protocol.Message.VoteRequest;
import io.ringleader.internal.protocol.Timing;
import java.util.Map;

/** One message of every type. */
public final class Samples {
  public static final Identity ALICE = new Identity(0x11, Member.of("a", 3, Map.of("url", "u")));
  private static final Claim CLAIM = new Claim(ALICE, 9);

  public static final ImmutableList<Message> MESSAGES =
      ImmutableList.of(
          new Hello(
              new Card(
                  ALICE,
                  7,
                  Guarantee.exclusive("a", "b", "c"),
                  new Timing(2_000_000_000),
                  2,
                  ImmutableLongArray.of(Card.key("e"))),
              true),
          new HelloSeen(2),
          new Ping(4),
          new Pong(4),
          new Elect(
              "e",
              0x33,
              8,
              1,
              ImmutableLongArray.of(0x11),
              ImmutableLongArray.of(0x11),
              ImmutableLongArray.of(0x44),
              true),
          new Suppress("e", 8),
          new Acknowledge("e", CLAIM, ImmutableLongArray.of(0x44)),
          new Announce("e", CLAIM, Announce.HEARSAY),
          new Heartbeat("e", 9, 4, 5),
          new Inquire("e"),
          new NoWord("e"),
          new VoteRequest("e", Ask.GRANT, 9, 4, 5),
          new VoteReply("e", Ask.RENEW, 9, 4, Verdict.TERM_TOO_LOW, 10, 5),
          new Release("e", 0x11, 9),
          new TransferOffer("e", 9),
          new TransferAnswer("e", 9, true),
          new Ended("e", CLAIM, 0x22),
          new Goodbye());

  public static final Frame FRAME = new Frame(ALICE.incarnation(), 0x22, MESSAGES);

  private Samples() {}

  public static byte[] bytes() {
    return Iterables.getOnlyElement(FrameWriter.write(FRAME));
  }
}
