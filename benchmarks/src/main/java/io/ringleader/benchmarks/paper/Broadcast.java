package io.ringleader.benchmarks.paper;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/** The alternative to gossip: the leader tells every member itself. */
final class Broadcast implements Network.Node {
  private static final BigInteger ROUND_TRIP = BigInteger.TWO;

  private enum Signal implements Network.Message {
    LEADER,
    RECEIPT;

    @Override
    public boolean announces() {
      return true;
    }
  }

  private final Network network;
  private final int id;
  private final boolean acknowledged;
  private final BitSet unconfirmed = new BitSet();

  private Broadcast(Network network, int id, boolean acknowledged) {
    this.network = network;
    this.id = id;
    this.acknowledged = acknowledged;
  }

  /** One message to each member. Whoever loses it stays ignorant. */
  static Outcome once(int survivors, double loss, long seed) {
    return announce(survivors, loss, seed, false);
  }

  /** Repeats to those that sent no receipt, as early as the leader can know: after a round trip. */
  static Outcome untilAcknowledged(int survivors, double loss, long seed) {
    return announce(survivors, loss, seed, true);
  }

  private static Outcome announce(int survivors, double loss, long seed, boolean acknowledged) {
    SplittableRandom random = new SplittableRandom(seed);
    Network network = new Network(survivors, () -> random.nextDouble() < loss);
    return network.run(id -> new Broadcast(network, id, acknowledged), List.of(survivors - 1));
  }

  @Override
  public void start() {
    network.learn(id, id);
    unconfirmed.set(0, id);
    tellUnconfirmed();
  }

  @Override
  public void receive(int from, Network.Message message) {
    if (message == Signal.RECEIPT) {
      unconfirmed.clear(from);
      return;
    }
    network.learn(id, from);
    if (acknowledged) {
      network.send(id, from, Signal.RECEIPT);
    }
  }

  private void tellUnconfirmed() {
    unconfirmed.stream().forEach(member -> network.send(id, member, Signal.LEADER));
    if (acknowledged && !unconfirmed.isEmpty()) {
      network.after(ROUND_TRIP, this::tellUnconfirmed);
    }
  }
}
