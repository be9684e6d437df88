package io.ringleader.internal.protocol.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableLongArray;
import io.ringleader.Guarantee;

/**
 * What a member tells every other about itself.
 *
 * @param version rises whenever {@code willing}, {@code seating} or {@code profile} changes
 * @param willing the sorted {@link #key keys} of the elections it campaigns in; only a hint, so a
 *     collision does no harm
 */
public record MemberInfo(
    Identity identity,
    long startedAtMillis,
    Guarantee guarantee,
    Timing timing,
    long version,
    ImmutableLongArray willing,
    Capabilities capabilities,
    Seating seating,
    Profile profile) {

  /** Describes a member of this release that holds no seat. */
  public MemberInfo(
      Identity identity,
      long startedAtMillis,
      Guarantee guarantee,
      Timing timing,
      long version,
      ImmutableLongArray willing) {
    this(
        identity,
        startedAtMillis,
        guarantee,
        timing,
        version,
        willing,
        Capabilities.OF_THIS_RELEASE,
        Seating.NONE,
        Profile.NONE);
  }

  public static long key(String election) {
    return Hashing.murmur3_128().hashString(election, UTF_8).asLong();
  }

  public MemberInfo withWilling(ImmutableLongArray keys) {
    return new MemberInfo(
        identity,
        startedAtMillis,
        guarantee,
        timing,
        version + 1,
        keys,
        capabilities,
        seating,
        profile);
  }

  public MemberInfo withSeating(Seating changed) {
    return new MemberInfo(
        identity,
        startedAtMillis,
        guarantee,
        timing,
        version + 1,
        willing,
        capabilities,
        changed,
        profile);
  }

  public MemberInfo withProfile(Profile changed) {
    return new MemberInfo(
        identity,
        startedAtMillis,
        guarantee,
        timing,
        version + 1,
        willing,
        capabilities,
        seating,
        changed);
  }

  /** Describes the same member as another release would, for a simulation. */
  public MemberInfo withCapabilities(Capabilities other) {
    return new MemberInfo(
        identity, startedAtMillis, guarantee, timing, version, willing, other, seating, profile);
  }

  /** Drops the elections to save memory. The lower version lets the same info be accepted again. */
  public MemberInfo trimmed() {
    return new MemberInfo(
        identity,
        startedAtMillis,
        guarantee,
        timing,
        version - 1,
        ImmutableLongArray.of(),
        capabilities,
        seating,
        profile);
  }

  public boolean differsOnlyInWillingness(MemberInfo other) {
    return seating.equals(other.seating) && profile.equals(other.profile);
  }

  public boolean isWillingIn(long electionKey) {
    // Guava's array has no binary search, and its list view would box every key on the way.
    int low = 0;
    int high = willing.length();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (willing.get(middle) < electionKey) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < willing.length() && willing.get(low) == electionKey;
  }

  public boolean startedBefore(MemberInfo other) {
    return startedAtMillis != other.startedAtMillis
        ? startedAtMillis < other.startedAtMillis
        : identity.incarnation() < other.identity.incarnation();
  }
}
