package io.ringleader.benchmarks.paper;

import static com.google.common.base.Verify.verify;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Runs a baseline in rounds and counts what it sends. A message takes one round. Rounds in which
 * nothing happens are skipped, and they are numbered without limit: VariableSpeeds passes 2^2500.
 */
final class Network {
  interface Message {
    /** Whether this spreads a result, as opposed to reaching one. */
    default boolean announces() {
      return false;
    }
  }

  interface Node {
    /** Called in round 0 on the processes that detect the failure. */
    void start();

    void receive(int from, Message message);
  }

  private record Envelope(int from, int to, Message message) {}

  private final int survivors;
  private final BooleanSupplier losesMessage;
  private final Load load;
  private final BitSet informed = new BitSet();
  private final NavigableMap<BigInteger, List<Runnable>> timers = new TreeMap<>();
  private List<Envelope> inFlight = new ArrayList<>();
  private BigInteger round = BigInteger.ZERO;
  private BigInteger firstLearned = BigInteger.ZERO;
  private BigInteger lastLearned = BigInteger.ZERO;
  private int leader;
  private long electionMessages;
  private long announceMessages;

  /** Processes 0 to {@code survivors - 1} are alive; the next is the failed leader. */
  Network(int survivors) {
    this(survivors, () -> false);
  }

  Network(int survivors, BooleanSupplier losesMessage) {
    this.survivors = survivors;
    this.losesMessage = losesMessage;
    this.load = new Load(survivors);
  }

  void send(int from, int to, Message message) {
    load.countSent(from);
    if (message.announces()) {
      announceMessages++;
    } else {
      electionMessages++;
    }
    if (to < survivors && !losesMessage.getAsBoolean()) {
      inFlight.add(new Envelope(from, to, message));
    }
  }

  /** Runs the action that many rounds from now, after that round's messages have arrived. */
  void after(BigInteger rounds, Runnable action) {
    timers.computeIfAbsent(round.add(rounds), due -> new ArrayList<>()).add(action);
  }

  /** Records that a process knows the result. No process may ever name another leader. */
  void learn(int process, int elected) {
    if (informed.isEmpty()) {
      leader = elected;
      firstLearned = round;
    }
    verify(leader == elected, "Both P%s and P%s were elected", leader, elected);
    if (!informed.get(process)) {
      informed.set(process);
      lastLearned = round;
    }
  }

  /** Runs until no message is in flight and no timer is set. */
  Outcome run(IntFunction<Node> nodeWithId, List<Integer> starters) {
    List<Node> nodes = IntStream.range(0, survivors).mapToObj(nodeWithId).toList();
    starters.forEach(id -> nodes.get(id).start());
    while (!inFlight.isEmpty() || !timers.isEmpty()) {
      if (timers.containsKey(round)) {
        timers.remove(round).forEach(Runnable::run);
      } else if (inFlight.isEmpty()) {
        round = timers.firstKey();
      } else {
        round = round.add(BigInteger.ONE);
        deliver(nodes);
      }
    }
    verify(!informed.isEmpty(), "Nobody was elected");
    return new Outcome(
        leader,
        informed.cardinality(),
        starters.size(),
        electionMessages,
        firstLearned,
        announceMessages,
        lastLearned.subtract(firstLearned).longValueExact(),
        0,
        0,
        load.busiestSent(),
        load.busiestReceived());
  }

  private void deliver(List<Node> nodes) {
    List<Envelope> arriving = inFlight;
    inFlight = new ArrayList<>();
    for (Envelope envelope : arriving) {
      load.countReceived(envelope.to());
      nodes.get(envelope.to()).receive(envelope.from(), envelope.message());
    }
  }
}
