package io.ringleader.benchmarks.elections.member;

/** What a member is asked on standard input. It answers with one line of numbers. */
public enum Request {
  /** How many members it knows. */
  MEMBERS,
  /** Opens all elections and campaigns in them, then answers 0. */
  CAMPAIGN,
  /** The stamp of its latest change of leader in any election. */
  LAST_CHANGE,
  /** For each election the number of its leader, or -1. Its own only while it is valid. */
  LEADERS,
  /** For each election the stamp of its latest change of leader. */
  CHANGED_AT,
  /** For each election the stamp at which it first knew a leader. */
  FIRST_LED_AT,
  FRAMES_SENT,
  /** The bytes of heap in use after a full collection. */
  HEAP
}
