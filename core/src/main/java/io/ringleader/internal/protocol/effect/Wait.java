package io.ringleader.internal.protocol.effect;

/** The protocol's waits, in heartbeat intervals. A failure timeout has eight intervals. */
public enum Wait {
  /** How long a live member may take to answer. */
  ANSWER(1),

  /** How long word of a leader is fresh enough to contradict a member that has lost that leader. */
  FRESH_WORD(2),

  /** How long a member only listens after a pause of its own, to catch up on queued frames. */
  LISTEN_AFTER_PAUSE(2),

  /** How long a member that leaves the view may have been silent and still count as live. */
  HEARD_LATELY(2),

  /** How long a ring election should take to produce a leader. */
  RING_ELECTION(2),

  /** How long the others hold back for the successor that the last leader named. */
  SUCCESSOR_HEAD_START(2),

  /** How long a voter keeps a poll that it refused, in order to answer it again with a yes. */
  POLL_KEPT(2),

  /** How near a yes must be for a voter to start writing its term ceiling. */
  GRANT_IS_NEAR(2),

  /** How long a seat's holder may be silent before a leader goes for a free seat. */
  HOLDER_SILENT_TO_LEADER(2),

  /** The same for other members. It is longer, so that after a cut the leader gets there first. */
  HOLDER_SILENT(6),

  /** How long a member that wrote to the store must have been silent for that to prove a cut. */
  SILENT_BEFORE_WRITE(4),

  /** How long a member watches the member to which it forwarded an ELECTION. */
  HOP_WATCHED(3),

  /** How little must be left of a lease before the leader stops counting on a silent voter. */
  LEASE_IS_LOW(3),

  /** The extra pause between pings to a member that has been gone for a failure timeout. */
  PING_OF_LONG_GONE(3),

  /** How long a nominee that could not win lets others try. */
  STAND_AGAIN(4),

  /** How long after a failed write the term ceiling is written again. */
  DISK_RETRY(4),

  /**
   * How far the stored term ceiling runs ahead of the terms. It is less than the sit-out, so that a
   * restart does not push terms ahead of the wall clocks.
   */
  CEILING_LEAD(4),

  /** How long a leader waits for an answer to its offer of a transfer. */
  TRANSFER_ANSWER(4),

  /** How long a term that began among many others waits before it is offered for sharing. */
  OFFER_IN_WAVE(1),

  /** How long a new term relies on its grants alone, while its offers await their answers. */
  FIRST_OFFERS(2),

  /** How much must be left of a new term's lease for that. */
  LEASE_IS_AMPLE(5),

  /** How long renewals may go unanswered before a leader sends single heartbeats again. */
  RENEWAL_ANSWER(4),

  /** How long a leader keeps what it has shared with a member that is not live. */
  LEDGER_KEPT(16),

  /** The longest pause between a member's attempts at a ring election. */
  LONGEST_RING_RETRY(6),

  /** How soon a failed call to the store for a checkpoint is followed by another. */
  CHECKPOINT_RETRY(2),

  /** How often a member offers changed copies of checkpoints to another. */
  COPIES_OFFER(4),

  /**
   * How long a closing member waits for others to take its copies: a sit-out, and as much again.
   */
  COPIES_HAND_OVER(16),

  /** From the next heartbeat to the next round of housekeeping: one round per failure timeout. */
  HOUSEKEEPING(7);

  final int intervals;

  Wait(int intervals) {
    this.intervals = intervals;
  }
}
