package io.ringleader.benchmarks.paper;

import java.math.BigInteger;

/**
 * VariableSpeeds, from Lynch's "Distributed Algorithms". All start together. The token of UID u
 * makes one hop in 2^u rounds and is dropped wherever a smaller one has been, so the smallest
 * overtakes the rest and returns to its owner.
 */
final class VariableSpeeds implements Network.Node {
  private record Token(int uid) implements Network.Message {}

  private final Network network;
  private final RingOrder ring;
  private final int id;
  private final int uid;
  private int smallestSeen;

  private VariableSpeeds(Network network, RingOrder ring, int id, int uid) {
    this.network = network;
    this.ring = ring;
    this.id = id;
    this.uid = uid;
    this.smallestSeen = uid;
  }

  /** The smallest UID wins, so UIDs count up from the highest process, which has that one. */
  static Outcome elect(RingOrder ring, int smallestUid) {
    Network network = new Network(ring.size());
    return network.run(
        id -> new VariableSpeeds(network, ring, id, smallestUid + ring.size() - 1 - id),
        ring.everyone());
  }

  @Override
  public void start() {
    hold(new Token(uid));
  }

  @Override
  public void receive(int from, Network.Message message) {
    if (message instanceof Elected elected) {
      elected.passOn(network, ring, id);
    } else if (message instanceof Token token) {
      if (token.uid() == uid) {
        Elected.declare(network, ring, id);
      } else if (token.uid() < smallestSeen) {
        smallestSeen = token.uid();
        hold(token);
      }
    }
  }

  private void hold(Token token) {
    // The last of the hop's rounds is spent on the wire.
    BigInteger wait = BigInteger.ONE.shiftLeft(token.uid()).subtract(BigInteger.ONE);
    network.after(
        wait,
        () -> {
          if (token.uid() == smallestSeen) {
            network.send(id, ring.next(id), token);
          }
        });
  }
}
