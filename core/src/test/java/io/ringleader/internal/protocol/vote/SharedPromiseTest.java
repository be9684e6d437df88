package io.ringleader.internal.protocol.vote;

import static io.ringleader.internal.protocol.Fixture.ELECTION;
import static io.ringleader.internal.protocol.Fixture.EXCLUSIVE;
import static io.ringleader.internal.protocol.Fixture.TIMEOUT;
import static io.ringleader.internal.protocol.vote.Ballots.ms;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.base.VerifyException;
import com.google.common.collect.Iterables;
import com.google.common.primitives.ImmutableLongArray;
import io.ringleader.internal.protocol.Fixture;
import io.ringleader.internal.protocol.effect.Effect.Send;
import io.ringleader.internal.protocol.message.Message.Ask;
import io.ringleader.internal.protocol.message.Message.VoteReply;
import io.ringleader.internal.protocol.message.Message.VoteRequest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each row plays steps to voter a, and gives the result of the last. {@code poll}, {@code grant}
 * and {@code release} are a member's messages, {@code share} offers a term to x's shared promise,
 * and {@code support} renews that promise. The other steps pass time or change the voter's mandate.
 * Shared promises are numbered in the order in which they appear.
 */
class SharedPromiseTest {
  private final Fixture member = new Fixture("a", EXCLUSIVE, null, "b", "c", "x", "y");
  private final SettableSeat mandate = new SettableSeat(1);
  private final List<Mandate> mandates = new ArrayList<>(List.of(mandate));
  private final VoteDesk desk = member.newDesk(mandates);
  private final SharedPromises promises = new SharedPromises(member.context, mandates);
  private final List<Long> ids = new ArrayList<>();

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          the holder's term joins    | grant x 5, share x 5           | [1]
          no term without a promise  | share x 5                      | []
          nor another's term         | grant y 5, share x 5           | []
          nor an earlier term        | grant x 6, share x 5           | []
          nor one that has run out   | grant x 5, wait 800, share x 5 | []
          nor one that is unrecorded | covers 4, grant x 5, share x 5 | []
          nor one of a lost mandate  | grant x 5, lose, share x 5     | []
          """)
  void joining(String rule, String steps, String expected) {
    assertThat(play(steps)).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          it is renewed                   | support                        | [1 for 800]
          as briefly as asked             | support 200                    | [1 for 200]
          for at most the timeout         | support 9000                   | [1 for 800]
          not beyond the mandate          | lasts 300, support             | [1 for 300]
          not while suspended             | suspend, support               | []
          not while sitting out           | sit-out, support               | []
          not for an unrecorded term      | covers 4, support              | []
          not under a lost mandate        | lose, support                  | []
          a rival's grant closes it       | wait 800, grant y 6, support   | [2 for 800]
          a refused rival does not        | grant y 6, support             | [1 for 800]
          nor the holder's next term      | grant x 6, support             | [1 for 800]
          closing all closes it           | close, support                 | [2 for 800]
          a mandate comes back without it | lose, support, regain, support | [2 for 800]
          """)
  void renewing(String rule, String steps, String expected) {
    assertThat(play("grant x 5, share x 5, " + steps)).isEqualTo(expected);
  }

  /** The shared promise has been renewed at 500 ms, so it lasts until 1,300 ms. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          it binds the election        | wait 799, grant y 6                     | PROMISED_TO_ANOTHER 1
          it runs out                  | wait 800, grant y 6                     | YES 800
          it never shrinks             | support 100, grant y 6                  | PROMISED_TO_ANOTHER 800
          it binds after it is closed  | close, wait 500, grant y 6              | PROMISED_TO_ANOTHER 300
          and after joining the next   | close, share x 5, wait 500, grant y 6   | PROMISED_TO_ANOTHER 300
          a repeated request stays in  | grant x 5, wait 500, support, grant y 6 | PROMISED_TO_ANOTHER 800
          a new term is not in it      | grant x 6, wait 500, support, grant y 7 | PROMISED_TO_ANOTHER 300
          a release frees the election | release x 5, support, grant y 6         | YES 800
          an open one is not forgotten | wait 800, idle                          | false
          a closed one is              | close, wait 800, idle                   | true
          """)
  void binding(String rule, String steps, String expected) {
    assertThat(play("grant x 5, share x 5, wait 500, support, " + steps)).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          an answered request | grant x 5           | false
          an unrecorded term  | covers 4, grant x 5 | true
          a refused poll      | sit-out, poll x 5   | true
          """)
  void whetherAnAnswerWaits(String rule, String steps, boolean waiting) {
    play(steps);

    assertThat(desk.isWaiting()).isEqualTo(waiting);
  }

  @Test
  void theMandateLearnsOfEachRenewal() {
    play("grant x 5, share x 5, wait 500, support");

    assertThat(mandate.promises).endsWith("5 until 1300");
  }

  @Test
  void aClosedPromiseRefusesToBeJoinedOrRenewed() {
    SharedPromise promise = promises.under(mandate);
    promise.close();

    assertThatThrownBy(() -> promise.join(5)).isInstanceOf(VerifyException.class);
    assertThatThrownBy(() -> promise.renew(member.context, TIMEOUT))
        .isInstanceOf(VerifyException.class);
  }

  private String play(String steps) {
    String result = "";
    for (String step : Splitter.on(',').trimResults().split(steps)) {
      result = step(Splitter.on(' ').splitToList(step));
    }
    return result;
  }

  private String step(List<String> words) {
    long number = words.size() > 1 ? Long.parseLong(Iterables.getLast(words)) : 0;
    return switch (words.get(0)) {
      case "poll" -> request(Ask.POLL, words.get(1), number);
      case "grant" -> request(Ask.GRANT, words.get(1), number);
      case "share" -> share(words.get(1), number);
      case "support" -> support(number == 0 ? TIMEOUT : ms(number));
      case "idle" -> String.valueOf(desk.isIdle());
      default -> {
        change(words, number);
        yield "";
      }
    };
  }

  private void change(List<String> words, long number) {
    switch (words.get(0)) {
      case "wait" -> member.context.now += ms(number);
      case "release" -> desk.onRelease(Fixture.incarnation(words.get(1)), number);
      case "close" -> promises.closeAll();
      case "lose" -> mandates.clear();
      case "regain" -> mandates.add(mandate);
      case "suspend" -> mandate.rests = true;
      case "sit-out" -> mandate.sitsOut = true;
      case "covers" -> mandate.ceiling = number;
      case "lasts" -> mandate.lastsNanos = ms(number);
      default -> throw new IllegalArgumentException("unknown step " + words);
    }
  }

  private String request(Ask ask, String asker, long term) {
    desk.onRequest(member.peer(asker), new VoteRequest(ELECTION, ask, term, 0, TIMEOUT));
    String result = "";
    for (Send send : Iterables.filter(member.context.outbox.drain(), Send.class)) {
      for (VoteReply reply : Iterables.filter(send.frame().messages(), VoteReply.class)) {
        result = reply.verdict() + " " + NANOSECONDS.toMillis(reply.nanos());
      }
    }
    return result;
  }

  private String share(String leader, long term) {
    ImmutableLongArray.Builder joined = ImmutableLongArray.builder();
    desk.share(Fixture.incarnation(leader), term, promises, joined);
    return joined.build().asList().stream().map(this::numberOf).toList().toString();
  }

  private String support(long askedNanos) {
    return promises.renew(askedNanos).stream()
        .map(ref -> numberOf(ref.id()) + " for " + NANOSECONDS.toMillis(ref.promiseNanos()))
        .toList()
        .toString();
  }

  private int numberOf(long id) {
    if (!ids.contains(id)) {
      ids.add(id);
    }
    return ids.indexOf(id) + 1;
  }
}
