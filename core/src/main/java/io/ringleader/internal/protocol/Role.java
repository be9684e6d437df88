package io.ringleader.internal.protocol;

import org.jspecify.annotations.Nullable;

/**
 * What a member is in one election. {@link Contest} makes every change of role:
 *
 * <pre>
 * Follower  -> Seeker     its leader is gone
 * Seeker    -> Nominee    it is the heir, and there are voters
 * Seeker    -> Incumbent  it is the heir, and there are none
 * Nominee   -> Incumbent  a majority has granted its term
 * Nominee   -> Seeker     it cannot win, or a better heir has appeared
 * Incumbent -> Seeker     its term is over and released
 * any       -> Follower   it learns of a leader, or of a higher one
 * </pre>
 */
sealed interface Role permits Follower, Seeker, Nominee, Incumbent {
  long advance();

  /** Returns the claim that this role follows or holds. */
  default @Nullable Claim claim() {
    return null;
  }

  /** Returns the leader to tell the application of. */
  default @Nullable Claim knownLeader() {
    return null;
  }

  /** Returns how long ago this member itself heard a leader it can vouch for, or never. */
  default long wordAgeNanos() {
    return Timing.NEVER;
  }
}
