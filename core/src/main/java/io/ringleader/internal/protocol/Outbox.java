package io.ringleader.internal.protocol;

import io.ringleader.internal.protocol.Effect.Persist;
import io.ringleader.internal.protocol.Effect.Send;
import io.ringleader.internal.protocol.Message.Hello;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Collects one step's effects, with all messages for one member in one frame. */
final class Outbox {
  private final long self;
  private final Map<Object, Frame> frames = new LinkedHashMap<>();
  private final Queue<Message.Scoped> toSelf = new ArrayDeque<>();
  private final List<Effect> notices = new ArrayList<>();
  private long termToPersist;

  Outbox(long self) {
    this.self = self;
  }

  void send(Object address, long recipient, Message message) {
    if (recipient == self) {
      toSelf.add((Message.Scoped) message);
      return;
    }
    Frame frame = frames.get(address);
    // What was meant for another incarnation at this address must not reach this one.
    if (frame == null || frame.recipient() != recipient) {
      frame = new Frame(self, recipient, new ArrayList<>(4));
      frames.put(address, frame);
    }
    // The recipient ignores a stranger until it has its card, so the card goes first.
    frame.messages().add(message instanceof Hello ? 0 : frame.messages().size(), message);
  }

  Message.@Nullable Scoped nextToSelf() {
    return toSelf.poll();
  }

  void persist(long termCeiling) {
    termToPersist = termCeiling;
  }

  void tell(Effect notice) {
    notices.add(notice);
  }

  /** Returns the effects in the order in which to perform them: persist, send, notify. */
  List<Effect> drain() {
    if (termToPersist == 0 && frames.isEmpty() && notices.isEmpty()) {
      return List.of();
    }
    List<Effect> effects = new ArrayList<>();
    if (termToPersist != 0) {
      effects.add(new Persist(termToPersist));
    }
    for (Map.Entry<Object, Frame> entry : frames.entrySet()) {
      effects.add(new Send(entry.getKey(), entry.getValue()));
    }
    effects.addAll(notices);
    termToPersist = 0;
    frames.clear();
    notices.clear();
    return effects;
  }
}
