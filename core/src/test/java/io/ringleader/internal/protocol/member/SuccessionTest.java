package io.ringleader.internal.protocol.member;

import static io.ringleader.internal.protocol.Fixture.ELECTION;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.ImmutableLongArray;
import io.ringleader.Guarantee;
import io.ringleader.internal.protocol.Fixture;
import io.ringleader.internal.protocol.message.MemberInfo;
import io.ringleader.internal.protocol.message.Peer;
import io.ringleader.internal.protocol.message.Rank;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuccessionTest {
  /** The roster grows past the size up to which an election keeps its ring. */
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3})
  void theHeirIsTheHighestWillingMemberAfterEveryChangeOfTheRoster(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Fixture member = new Fixture("a", Guarantee.available(), null);
    Succession succession = new Succession(member.context, member.membership, ELECTION);
    Set<String> willing = new HashSet<>();

    for (int change = 0; change < 400; change++) {
      String name = Character.toString('b' + random.nextInt(1 + change / 20));
      Peer known = member.peer(name);
      MemberInfo info =
          known != null
              ? known.info()
              : Fixture.info(name, Fixture.incarnation(name), Guarantee.available(), 0);
      ImmutableLongArray.Builder keys = ImmutableLongArray.builder().add(Long.MIN_VALUE);
      if (willing.add(name)) {
        keys.add(MemberInfo.key(ELECTION));
      } else {
        willing.remove(name);
      }
      member.membership.meet(name, info.withWilling(keys.add(Long.MAX_VALUE).build()));

      assertThat(succession.otherHeir())
          .isEqualTo(
              willing.stream()
                  .map(member::peer)
                  .max(Comparator.comparing(peer -> Rank.of(ELECTION, peer.info().identity())))
                  .orElse(null));
    }
  }
}
