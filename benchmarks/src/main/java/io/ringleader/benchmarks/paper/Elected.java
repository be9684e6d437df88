package io.ringleader.benchmarks.paper;

/** The announcement that goes once round the ring, from the winner back to the winner. */
record Elected(int leader) implements Network.Message {
  @Override
  public boolean announces() {
    return true;
  }

  /** The winner declares, and starts the announcement. */
  static void declare(Network network, RingOrder ring, int winner) {
    network.learn(winner, winner);
    network.send(winner, ring.next(winner), new Elected(winner));
  }

  void passOn(Network network, RingOrder ring, int receiver) {
    if (receiver != leader) {
      network.learn(receiver, leader);
      network.send(receiver, ring.next(receiver), this);
    }
  }
}
