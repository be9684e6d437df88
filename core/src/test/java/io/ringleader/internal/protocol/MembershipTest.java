package io.ringleader.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.ImmutableLongArray;
import io.ringleader.Guarantee;
import io.ringleader.Member;
import io.ringleader.internal.Settings;
import io.ringleader.internal.protocol.Effect.Send;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MembershipTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private static Card card(long incarnation, String name) {
    return new Card(
        new Identity(incarnation, Member.of(name, 0, Map.of())),
        0,
        Guarantee.available(),
        new Timing(TIMEOUT.toNanos()),
        1,
        ImmutableLongArray.of());
  }

  @Test
  void probesFollowANewerCardToAnAddressThatNoViewHasYet() {
    Card own = card(1, "a");
    Settings settings =
        new Settings(
            "shop", own.guarantee(), own.identity().member(), TIMEOUT, TIMEOUT, null, null);
    Context context = new Context(settings, 1, 1, Node.RING_HOPS, 0);
    Membership membership = new Membership(context, own);
    Card other = card(2, "b");
    membership.viewChanged(Set.of("old"));
    membership.meet("old", other);

    membership.meet("new", other.withWilling(ImmutableLongArray.of(7)));
    membership.viewChanged(Set.of());
    membership.link(membership.peer(2)).advance();

    assertThat(context.outbox.drain())
        .map(effect -> ((Send) effect).address())
        .containsExactly("new");
  }
}
