package io.ringleader.benchmarks.paper;

import java.math.BigInteger;
import java.util.List;

/**
 * Garcia-Molina's Bully algorithm. A process challenges every higher one, which answers and takes
 * over; whoever gets no answer wins. Only a detector knows that the leader has failed, so the
 * others challenge it too and wait for it in vain.
 */
final class Bully implements Network.Node {
  private static final BigInteger ROUND_TRIP = BigInteger.TWO;

  private enum Signal implements Network.Message {
    ELECTION,
    ANSWER,
    COORDINATOR;

    @Override
    public boolean announces() {
      return this == COORDINATOR;
    }
  }

  private final Network network;
  private final int id;
  private final int failedLeader;
  private boolean challenged;
  private boolean answered;

  private Bully(Network network, int id, int failedLeader) {
    this.network = network;
    this.id = id;
    this.failedLeader = failedLeader;
  }

  static Outcome elect(int survivors, List<Integer> detectors) {
    Network network = new Network(survivors);
    return network.run(id -> new Bully(network, id, survivors), detectors);
  }

  @Override
  public void start() {
    challengeUpTo(failedLeader - 1);
  }

  @Override
  public void receive(int from, Network.Message message) {
    switch ((Signal) message) {
      case ELECTION -> {
        network.send(id, from, Signal.ANSWER);
        if (!challenged) {
          challengeUpTo(failedLeader);
        }
      }
      case ANSWER -> answered = true;
      case COORDINATOR -> network.learn(id, from);
    }
  }

  private void challengeUpTo(int highest) {
    challenged = true;
    for (int higher = id + 1; higher <= highest; higher++) {
      network.send(id, higher, Signal.ELECTION);
    }
    network.after(id == highest ? BigInteger.ZERO : ROUND_TRIP, this::declareIfUnanswered);
  }

  private void declareIfUnanswered() {
    if (!answered) {
      network.learn(id, id);
      for (int lower = 0; lower < id; lower++) {
        network.send(id, lower, Signal.COORDINATOR);
      }
    }
  }
}
