package io.ringleader.benchmarks.paper;

import java.math.BigInteger;

/**
 * TimeSlice, from Lynch's "Distributed Algorithms". All start together, and each UID in turn, from
 * 1 up, owns as many rounds as the ring has processes. A process that has heard nothing when its
 * slice begins has won. Silence elects it, so its one token is all announcement.
 */
final class TimeSlice implements Network.Node {
  private final Network network;
  private final RingOrder ring;
  private final int id;
  private final int uid;
  private boolean heard;

  private TimeSlice(Network network, RingOrder ring, int id, int uid) {
    this.network = network;
    this.ring = ring;
    this.id = id;
    this.uid = uid;
  }

  /** The smallest UID wins, so UIDs count up from the highest process, which has that one. */
  static Outcome elect(RingOrder ring, int smallestUid) {
    Network network = new Network(ring.size());
    return network.run(
        id -> new TimeSlice(network, ring, id, smallestUid + ring.size() - 1 - id),
        ring.everyone());
  }

  @Override
  public void start() {
    BigInteger earlierSlices = BigInteger.valueOf(uid - 1L);
    network.after(earlierSlices.multiply(BigInteger.valueOf(ring.size())), this::beginSlice);
  }

  @Override
  public void receive(int from, Network.Message message) {
    heard = true;
    ((Elected) message).passOn(network, ring, id);
  }

  private void beginSlice() {
    if (!heard) {
      Elected.declare(network, ring, id);
    }
  }
}
