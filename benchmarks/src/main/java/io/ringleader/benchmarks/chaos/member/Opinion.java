package io.ringleader.benchmarks.chaos.member;

/** Whom a member takes for the leader from {@code sinceNanos} until its next opinion. */
public record Opinion(String member, long sinceNanos, String leader, long term) {
  /** The leader's name, with term 0, while the member knows of none. */
  public static final String NOBODY = "-";
}
