package io.ringleader.benchmarks.paper;

import java.math.BigInteger;

/**
 * What was counted in one election.
 *
 * @param leader the process elected
 * @param informed how many processes came to know it, the leader included
 * @param detectors how many processes started the election
 * @param messages the messages that served to reach the result
 * @param delays message delays from the failure's detection until the first process had the result
 * @param announceMessages the messages that served to spread the result
 * @param announceDelays further delays until the last process had it
 * @param probes messages that checked whether the leader had really failed
 * @param votes messages to and from voters
 * @param busiestSent the most messages that one process sent
 * @param busiestReceived the most messages that one process received
 */
record Outcome(
    int leader,
    int informed,
    int detectors,
    long messages,
    BigInteger delays,
    long announceMessages,
    long announceDelays,
    long probes,
    long votes,
    long busiestSent,
    long busiestReceived) {

  /** Electing and announcing together, which is how the paper and the textbooks count. */
  long totalMessages() {
    return messages + announceMessages;
  }

  BigInteger totalDelays() {
    return delays.add(BigInteger.valueOf(announceDelays));
  }
}
