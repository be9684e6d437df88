package io.ringleader.internal.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableLongArray;
import io.ringleader.Guarantee;
import java.util.Collections;

/**
 * What a member tells every other about itself.
 *
 * @param version rises whenever {@code willing} changes
 * @param willing the sorted {@link #key keys} of the elections it campaigns in; only a hint, so a
 *     collision does no harm
 */
public record Card(
    Identity identity,
    long startedAtMillis,
    Guarantee guarantee,
    Timing timing,
    long version,
    ImmutableLongArray willing) {

  public static long key(String election) {
    return Hashing.murmur3_128().hashString(election, UTF_8).asLong();
  }

  Card withWilling(ImmutableLongArray keys) {
    return new Card(identity, startedAtMillis, guarantee, timing, version + 1, keys);
  }

  boolean isWillingIn(long electionKey) {
    return Collections.binarySearch(willing.asList(), electionKey) >= 0;
  }

  boolean startedBefore(Card other) {
    return startedAtMillis != other.startedAtMillis
        ? startedAtMillis < other.startedAtMillis
        : identity.incarnation() < other.identity.incarnation();
  }
}
