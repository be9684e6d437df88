package io.ringleader.internal.runtime;

import io.ringleader.internal.Limits;
import io.ringleader.internal.protocol.Node;
import io.ringleader.internal.protocol.message.Frame;
import io.ringleader.internal.protocol.message.Message;
import io.ringleader.internal.protocol.message.Message.Renewal;
import io.ringleader.internal.protocol.message.Message.RenewalReply;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The events that wait for the state machine, which any thread may add to. Renewals and the
 * outcomes of the disk and the store go first. The network and the application share the rest of
 * each step, so that neither holds the other up.
 */
final class Inbox {
  /** Timers get their turn however fast events arrive. */
  private static final int EVENTS_PER_STEP = 64;

  /** A call costs about as much as one of the hundreds of messages that a frame can hold. */
  private static final int CALLS_PER_STEP = 128;

  private static final int BYTES_PER_STEP = 64 * 1024;

  /** Roughly what a queued frame costs beyond its bytes. */
  private static final int OVERHEAD_BYTES = 256;

  private record Arrival(Consumer<Node> event, long bytes, long at) {}

  private final Host host;
  private final long longestWaitNanos;
  private final Queue<Arrival> renewals = new ConcurrentLinkedQueue<>();
  private final Queue<Arrival> fromNetwork = new ConcurrentLinkedQueue<>();
  private final Queue<Consumer<Node>> fromApplication = new ConcurrentLinkedQueue<>();
  private final Queue<Consumer<Node>> outcomes = new ConcurrentLinkedQueue<>();
  private final AtomicLong queuedBytes = new AtomicLong();

  /** A member whose frames wait for longer than the given time has fallen behind. */
  Inbox(Host host, long longestWaitNanos) {
    this.host = host;
    this.longestWaitNanos = longestWaitNanos;
  }

  void post(Consumer<Node> event) {
    fromApplication.add(event);
  }

  /** Queues the outcome of a write or a store call, of which only a few are ever under way. */
  void postOutcome(Consumer<Node> event) {
    outcomes.add(event);
  }

  /** Returns whether a frame may be read at all. Past the limit, only its renewals are kept. */
  boolean hasRoom() {
    return queuedBytes.get() < 2L * Limits.QUEUED_FRAME_BYTES;
  }

  /** Queues a report of the transport behind the frames that came before it. */
  void report(Consumer<Node> event) {
    add(fromNetwork, event, 0);
  }

  /** Returns whether the whole frame was kept. */
  boolean receive(Object from, Frame frame, int length) {
    long queued = queuedBytes.get();
    List<Message> rest = frame.messages();
    if (queued + length > BYTES_PER_STEP && rest.stream().anyMatch(Inbox::isRenewal)) {
      Frame first = withMessages(frame, rest.stream().filter(Inbox::isRenewal).toList());
      add(renewals, node -> node.receive(from, first), length);
      rest = rest.stream().filter(message -> !isRenewal(message)).toList();
    }
    if (queued + length + OVERHEAD_BYTES > Limits.QUEUED_FRAME_BYTES) {
      return false;
    }
    Frame later = withMessages(frame, rest);
    add(fromNetwork, node -> node.receive(from, later), length);
    return true;
  }

  /** Passes one step's share of the events to the state machine. */
  void feed(Node node) {
    while (!outcomes.isEmpty()) {
      pass(node, outcomes.remove());
    }
    // A renewal is charged for the whole frame that it came in, which says nothing about its work.
    feed(node, renewals, Long.MAX_VALUE);
    feed(node, fromNetwork, BYTES_PER_STEP);
    for (int i = 0; i < CALLS_PER_STEP && !fromApplication.isEmpty(); i++) {
      pass(node, fromApplication.remove());
    }
    Arrival oldest = fromNetwork.peek();
    if (oldest != null && host.nanoTime() - oldest.at() > longestWaitNanos) {
      node.fellBehind();
    }
  }

  boolean isEmpty() {
    return fromNetwork.isEmpty()
        && fromApplication.isEmpty()
        && renewals.isEmpty()
        && outcomes.isEmpty();
  }

  void clear() {
    outcomes.clear();
    renewals.clear();
    fromNetwork.clear();
    fromApplication.clear();
  }

  private void add(Queue<Arrival> queue, Consumer<Node> event, int length) {
    Arrival arrival = new Arrival(event, (long) length + OVERHEAD_BYTES, host.nanoTime());
    queuedBytes.addAndGet(arrival.bytes());
    queue.add(arrival);
  }

  private void feed(Node node, Queue<Arrival> queue, long mostBytes) {
    long bytes = 0;
    for (int i = 0; i < EVENTS_PER_STEP && bytes < mostBytes && !queue.isEmpty(); i++) {
      Arrival arrival = queue.remove();
      queuedBytes.addAndGet(-arrival.bytes());
      bytes += arrival.bytes();
      pass(node, arrival.event());
    }
  }

  private void pass(Node node, Consumer<Node> event) {
    // Read after the event is taken: a promise must never be dated before its request.
    node.setTime(host.nanoTime(), host.wallMillis());
    event.accept(node);
  }

  private static boolean isRenewal(Message message) {
    return message instanceof Renewal || message instanceof RenewalReply;
  }

  private static Frame withMessages(Frame frame, List<Message> messages) {
    return new Frame(frame.sender(), frame.recipient(), messages);
  }
}
