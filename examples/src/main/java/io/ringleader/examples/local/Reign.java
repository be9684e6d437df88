package io.ringleader.examples.local;

/**
 * A term on which all running members agree.
 *
 * @param electedNanos when the leader's {@code onElected} ran
 * @param knownNanos when the last member's listener was told
 */
public record Reign(MemberProcess leader, long term, long electedNanos, long knownNanos) {}
