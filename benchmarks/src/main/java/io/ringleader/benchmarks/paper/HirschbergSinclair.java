package io.ringleader.benchmarks.paper;

import java.util.List;

/**
 * Hirschberg and Sinclair's algorithm. In phase p a candidate sends its ID 2^p hops each way, and
 * goes on if both come back. A process that stops a lower ID becomes a candidate, if it is none
 * yet.
 */
final class HirschbergSinclair implements Network.Node {
  private record Outbound(int candidate, int hopsLeft) implements Network.Message {}

  private record Inbound(int candidate) implements Network.Message {}

  private final Network network;
  private final RingOrder ring;
  private final int id;
  private boolean participating;
  private boolean declared;
  private int reach = 1;
  private int returned;

  private HirschbergSinclair(Network network, RingOrder ring, int id) {
    this.network = network;
    this.ring = ring;
    this.id = id;
  }

  static Outcome elect(RingOrder ring, List<Integer> detectors) {
    Network network = new Network(ring.size());
    return network.run(id -> new HirschbergSinclair(network, ring, id), detectors);
  }

  @Override
  public void start() {
    participating = true;
    explore();
  }

  @Override
  public void receive(int from, Network.Message message) {
    if (message instanceof Elected elected) {
      elected.passOn(network, ring, id);
    } else if (message instanceof Outbound outbound) {
      receiveOutbound(from, outbound);
    } else if (message instanceof Inbound inbound) {
      receiveInbound(from, inbound);
    }
  }

  private void receiveOutbound(int from, Outbound outbound) {
    if (outbound.candidate() > id) {
      participating = true;
      if (outbound.hopsLeft() > 1) {
        network.send(
            id, awayFrom(from), new Outbound(outbound.candidate(), outbound.hopsLeft() - 1));
      } else {
        network.send(id, from, new Inbound(outbound.candidate()));
      }
    } else if (outbound.candidate() == id && !declared) {
      declared = true;
      Elected.declare(network, ring, id);
    } else if (!participating) {
      start();
    }
  }

  private void receiveInbound(int from, Inbound inbound) {
    if (inbound.candidate() != id) {
      network.send(id, awayFrom(from), inbound);
    } else if (++returned == 2) {
      reach *= 2;
      explore();
    }
  }

  private void explore() {
    returned = 0;
    network.send(id, ring.next(id), new Outbound(id, reach));
    network.send(id, ring.previous(id), new Outbound(id, reach));
  }

  private int awayFrom(int neighbour) {
    return neighbour == ring.next(id) ? ring.previous(id) : ring.next(id);
  }
}
