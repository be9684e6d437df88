package io.ringleader.internal.protocol.election;

import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.message.Timing;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Limits how many of a member's elections look for a leader at once, so that a burst of them cannot
 * crowd out the renewals. The others wait without timers, those that have lost a leader in front.
 * While the member only listens, all of them wait.
 */
public final class Pacer {
  /** Answers end an attempt, so the slowest members set the pace. */
  private static final int ATTEMPTS_AT_ONCE = 1024;

  /** Elections that never had a leader take less of the room, which keeps the queues short. */
  private static final int NEW_ATTEMPTS_AT_ONCE = 128;

  /** A ring election may draw no answer, and the heir usually stands without one. */
  private static final int RING_ELECTIONS_PER_INTERVAL = 256;

  private static final int NEW_RING_ELECTIONS_PER_INTERVAL = 64;

  /** The heirs of a crashed member's elections get one interval almost to themselves. */
  private static final int FIRST_RING_ELECTIONS = 16;

  /** One election's place. */
  final class Turn {
    private final String election;
    private boolean attempting;
    private boolean waitsUrgently;
    private @Nullable Set<Turn> waitsIn;

    private Turn(String election) {
      this.election = election;
    }

    /**
     * Returns whether this member may try to lead now. If not, the election is woken in its turn.
     */
    boolean startAttempt(boolean isUrgent) {
      if (attempting) {
        return true;
      }
      if (attemptsLeft(isUrgent) <= 0) {
        waitIn(isUrgent ? urgentAttempts : newAttempts, isUrgent);
        return false;
      }
      stopWaiting();
      attempting = true;
      attempts++;
      return true;
    }

    boolean isOneOfMany() {
      return hasManyAttempts();
    }

    void endAttempt() {
      attempts -= attempting ? 1 : 0;
      attempting = false;
    }

    /** As {@link #startAttempt}, for a ring election on behalf of another member. */
    boolean startRingElection(boolean isUrgent) {
      if (ringElectionsLeft(isUrgent) <= 0) {
        waitIn(isUrgent ? urgentRingElections : newRingElections, isUrgent);
        return false;
      }
      stopWaiting();
      ringElections++;
      startInterval();
      return true;
    }

    /** Returns whether it waits among the elections that never had a leader. */
    boolean awaitsFirst() {
      return waitsIn != null && !waitsUrgently;
    }

    void stopWaiting() {
      if (waitsIn != null) {
        waitsIn.remove(this);
        waitsIn = null;
      }
    }

    private void waitIn(Set<Turn> queue, boolean isUrgent) {
      waitsUrgently = isUrgent;
      if (!queue.contains(this)) {
        stopWaiting();
        queue.add(this);
        waitsIn = queue;
      }
    }
  }

  private final Context context;
  private final Set<Turn> urgentAttempts = new LinkedHashSet<>();
  private final Set<Turn> newAttempts = new LinkedHashSet<>();
  private final Set<Turn> urgentRingElections = new LinkedHashSet<>();
  private final Set<Turn> newRingElections = new LinkedHashSet<>();
  private int attempts;
  private int ringElections;
  private boolean hadBacklog;

  /** An interval begins with its first ring election, or at once if elections still wait. */
  private long intervalEndsAt = Timing.NEVER;

  public Pacer(Context context) {
    this.context = context;
  }

  /** Names the waiting elections for which there is room now. */
  public void wake(Consumer<String> election) {
    int ringRoom = ringElectionsLeft(false);
    ringRoom -= wake(urgentRingElections, ringElectionsLeft(true), election);
    wake(newRingElections, ringRoom, election);
    int room = attemptsLeft(false) - wake(urgentAttempts, attemptsLeft(true), election);
    wake(newAttempts, room, election);
  }

  /** Returns when to call {@link #wake} again. */
  public long deadline() {
    if (context.isListening()) {
      return context.listenUntil;
    }
    boolean hasRoom =
        (!urgentAttempts.isEmpty() && attemptsLeft(true) > 0)
            || (!newAttempts.isEmpty() && attemptsLeft(false) > 0)
            || (!urgentRingElections.isEmpty() && ringElectionsLeft(true) > 0)
            || (!newRingElections.isEmpty() && ringElectionsLeft(false) > 0);
    if (hasRoom) {
      return context.now;
    }
    return urgentRingElections.isEmpty() && newRingElections.isEmpty()
        ? Timing.NEVER
        : intervalEndsAt;
  }

  Turn newTurn(String election) {
    return new Turn(election);
  }

  /** Returns how many it has woken. */
  private static int wake(Set<Turn> queue, int room, Consumer<String> election) {
    int woken = 0;
    for (; woken < room && !queue.isEmpty(); woken++) {
      Turn first = queue.iterator().next();
      first.stopWaiting();
      election.accept(first.election);
    }
    return woken;
  }

  private void startInterval() {
    intervalEndsAt = Math.min(intervalEndsAt, context.now + context.timing.intervalNanos());
  }

  private boolean hasManyAttempts() {
    return attempts >= NEW_ATTEMPTS_AT_ONCE;
  }

  private int attemptsLeft(boolean isUrgent) {
    if (context.isListening()) {
      return 0;
    }
    return (isUrgent ? ATTEMPTS_AT_ONCE : NEW_ATTEMPTS_AT_ONCE) - attempts;
  }

  private int ringElectionsLeft(boolean isUrgent) {
    if (context.now >= intervalEndsAt) {
      hadBacklog = !urgentRingElections.isEmpty() || !newRingElections.isEmpty();
      ringElections = 0;
      intervalEndsAt = Timing.NEVER;
    }
    hadBacklog &= !hasManyAttempts();
    if (hadBacklog) {
      startInterval();
    }
    // In a burst the other heirs are busy too, and a ring election would only add to their work.
    if (hasManyAttempts() || (!isUrgent && !newAttempts.isEmpty()) || context.isListening()) {
      return 0;
    }
    int allowed = isUrgent ? RING_ELECTIONS_PER_INTERVAL : NEW_RING_ELECTIONS_PER_INTERVAL;
    return (hadBacklog ? allowed : FIRST_RING_ELECTIONS) - ringElections;
  }
}
