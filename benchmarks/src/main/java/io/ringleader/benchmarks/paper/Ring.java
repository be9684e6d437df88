package io.ringleader.benchmarks.paper;

import java.util.List;

/**
 * The Ring algorithm as Tanenbaum and van Steen give it. Each detector's ELECTION goes all the way
 * round, and that detector then sends the result round. Nothing stops a duplicate.
 */
final class Ring implements Network.Node {
  /** Carries only the highest ID met, since no other entry of the textbook's list is read. */
  private record Election(int initiator, int highest) implements Network.Message {}

  private record Coordinator(int initiator, int leader) implements Network.Message {
    @Override
    public boolean announces() {
      return true;
    }
  }

  private final Network network;
  private final int id;
  private final int successor;

  private Ring(Network network, int id, int successor) {
    this.network = network;
    this.id = id;
    this.successor = successor;
  }

  static Outcome elect(RingOrder ring, List<Integer> detectors) {
    Network network = new Network(ring.size());
    return network.run(id -> new Ring(network, id, ring.next(id)), detectors);
  }

  @Override
  public void start() {
    network.send(id, successor, new Election(id, id));
  }

  @Override
  public void receive(int from, Network.Message message) {
    if (message instanceof Election election) {
      if (election.initiator() == id) {
        announce(new Coordinator(id, election.highest()));
      } else {
        int highest = Math.max(election.highest(), id);
        network.send(id, successor, new Election(election.initiator(), highest));
      }
    } else if (message instanceof Coordinator coordinator && coordinator.initiator() != id) {
      announce(coordinator);
    }
  }

  private void announce(Coordinator coordinator) {
    network.learn(id, coordinator.leader());
    network.send(id, successor, coordinator);
  }
}
