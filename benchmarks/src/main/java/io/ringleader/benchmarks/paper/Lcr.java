package io.ringleader.benchmarks.paper;

import java.util.List;

/**
 * LCR, in Chang and Roberts' form that any set of processes may start. An ID travels until it meets
 * a higher one, and the one that returns to its owner has won.
 */
final class Lcr implements Network.Node {
  private record Candidate(int id) implements Network.Message {}

  private final Network network;
  private final RingOrder ring;
  private final int id;
  private boolean participating;

  private Lcr(Network network, RingOrder ring, int id) {
    this.network = network;
    this.ring = ring;
    this.id = id;
  }

  static Outcome elect(RingOrder ring, List<Integer> detectors) {
    Network network = new Network(ring.size());
    return network.run(id -> new Lcr(network, ring, id), detectors);
  }

  @Override
  public void start() {
    propose(new Candidate(id));
  }

  @Override
  public void receive(int from, Network.Message message) {
    if (message instanceof Elected elected) {
      elected.passOn(network, ring, id);
    } else if (message instanceof Candidate candidate) {
      if (candidate.id() == id) {
        Elected.declare(network, ring, id);
      } else if (candidate.id() > id) {
        propose(candidate);
      } else if (!participating) {
        start();
      }
    }
  }

  private void propose(Candidate candidate) {
    participating = true;
    network.send(id, ring.next(id), candidate);
  }
}
