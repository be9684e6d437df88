package io.ringleader.internal.protocol;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import io.ringleader.internal.protocol.effect.Context;
import io.ringleader.internal.protocol.election.ElectionMachine;
import io.ringleader.internal.protocol.message.Identity;
import io.ringleader.internal.protocol.message.MemberInfo;
import io.ringleader.internal.protocol.message.Timing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A member's elections, and which of them need a look now or later. No step visits them all, unless
 * something has changed that concerns them all.
 */
final class ElectionTable {
  /** After a change that concerns all elections, renewals and answers get a turn this often. */
  private static final int SWEPT_PER_STEP = 512;

  /** One election, and when it is due. */
  private static final class Item {
    final ElectionMachine election;
    final long key;
    int position;
    boolean due;
    boolean inSweep;
    boolean touched;
    boolean removed;
    boolean isLeaderless;
    boolean hasWaitingVote;
    long alarmAt = Timing.NEVER;

    // Copies of what the last advance found, so that a sweep need not visit the election.
    boolean isAtRest;
    boolean awaitsFirstTurn;
    long sharingLeader = Identity.NOBODY;

    Item(ElectionMachine election, int position) {
      this.election = election;
      this.key = MemberInfo.key(election.name());
      this.position = position;
    }
  }

  private record Alarm(long at, Item item) implements Comparable<Alarm> {
    @Override
    public int compareTo(Alarm other) {
      return Long.compare(at, other.at);
    }
  }

  private final Context context;
  private final Map<String, Item> byName = new HashMap<>();
  private final List<Item> items = new ArrayList<>();
  private final PriorityQueue<Alarm> alarms = new PriorityQueue<>();
  private final Queue<Item> due = new ArrayDeque<>();
  private final Queue<Item> sweep = new ArrayDeque<>();
  private final List<Item> touched = new ArrayList<>();
  private final Set<Item> leaderless = new LinkedHashSet<>();
  private final Set<Item> withWaitingVotes = new LinkedHashSet<>();
  private int cursor;

  ElectionTable(Context context) {
    this.context = context;
  }

  int size() {
    return items.size();
  }

  @Nullable ElectionMachine get(String election) {
    Item item = byName.get(election);
    return item == null ? null : item.election;
  }

  List<ElectionMachine> elections() {
    return items.stream().map(item -> item.election).toList();
  }

  List<ElectionMachine> leaderless() {
    return leaderless.isEmpty()
        ? List.of()
        : leaderless.stream().map(item -> item.election).toList();
  }

  /** Returns up to so many elections, going on from where the last call stopped. */
  List<ElectionMachine> next(int most) {
    List<ElectionMachine> next = new ArrayList<>();
    for (int left = Math.min(most, items.size()); left > 0; left--) {
      cursor %= items.size();
      next.add(items.get(cursor++).election);
    }
    return next;
  }

  void add(ElectionMachine election) {
    Item item = new Item(election, items.size());
    byName.put(election.name(), item);
    items.add(item);
  }

  void remove(ElectionMachine election) {
    Item item = requireNonNull(byName.remove(election.name()));
    item.removed = true;
    Item last = items.remove(items.size() - 1);
    if (!last.removed) {
      last.position = item.position;
      items.set(item.position, last);
    }
    leaderless.remove(item);
    withWaitingVotes.remove(item);
  }

  /** Does nothing if there is no such election. */
  void markDue(String election) {
    Item item = byName.get(election);
    if (item != null) {
      markDue(item);
    }
  }

  void markWaitingVotesDue() {
    withWaitingVotes.forEach(this::markDue);
  }

  /** Has every election advanced, over as many steps as that takes. */
  void sweepAll() {
    items.forEach(this::addToSweep);
  }

  /**
   * As {@link #sweepAll}, after a change in how far some members can be relied on. It passes over
   * the elections that only follow another leader's renewals and, unless a member is gone, those
   * that wait for the pacer. Under load members often fall silent for a moment, and a full sweep
   * each time would keep them overloaded.
   */
  void sweepConcerned(Set<Long> members, boolean isAnyGone) {
    // Those that may have lost their leader go first.
    sweepFollowersOf(members);
    for (Item item : items) {
      boolean onlyFollows = item.isAtRest && item.sharingLeader != Identity.NOBODY;
      if (!onlyFollows && (isAnyGone || !item.awaitsFirstTurn)) {
        addToSweep(item);
      }
    }
  }

  /** As {@link #sweepAll}, for the elections that rely on these leaders' shared renewals. */
  void sweepFollowersOf(Set<Long> leaders) {
    if (leaders.isEmpty()) {
      return;
    }
    for (Item item : items) {
      if (item.sharingLeader != Identity.NOBODY && leaders.contains(item.sharingLeader)) {
        addToSweep(item);
      }
    }
  }

  /**
   * As {@link #sweepAll}, for the elections with these {@linkplain MemberInfo#key keys}, whose
   * candidates have changed. One that waits for the pacer sees new candidates in its turn.
   */
  void sweep(Set<Long> keys, boolean isAnyWithdrawn) {
    if (!keys.isEmpty()) {
      items.stream()
          .filter(item -> (isAnyWithdrawn || !item.awaitsFirstTurn) && keys.contains(item.key))
          .forEach(this::addToSweep);
    }
  }

  /** Marks the elections whose time has come, and this step's share of the sweep. */
  void startStep() {
    while (!alarms.isEmpty() && alarms.peek().at() <= context.now) {
      Alarm alarm = alarms.remove();
      if (alarm.at() == alarm.item().alarmAt) {
        alarm.item().alarmAt = Timing.NEVER;
        // Thousands of elections can wait for one instant, so only a term or an attempt goes first.
        if (due.size() < SWEPT_PER_STEP || alarm.item().election.isPressing()) {
          markDue(alarm.item());
        } else {
          addToSweep(alarm.item());
        }
      }
    }
    for (int i = 0; i < SWEPT_PER_STEP && !sweep.isEmpty(); i++) {
      Item item = sweep.remove();
      item.inSweep = false;
      markDue(item);
    }
  }

  /** Advances every election that is marked. */
  void advance() {
    for (Item item = due.poll(); item != null; item = due.poll()) {
      item.due = false;
      long deadline = item.election.advance();
      verify(deadline > context.now, "election '%s' left a deadline behind", item.election.name());
      item.isAtRest = deadline == Timing.NEVER;
      item.awaitsFirstTurn = item.isAtRest && item.election.awaitsFirstTurn();
      item.sharingLeader = item.election.sharingLeader();
      // A later deadline keeps the old alarm: a needless advance costs less than a new alarm at
      // every heartbeat.
      if (deadline < item.alarmAt) {
        item.alarmAt = deadline;
        alarms.add(new Alarm(deadline, item));
      }
      if (!item.touched) {
        item.touched = true;
        touched.add(item);
      }
    }
  }

  void publish() {
    for (Item item : touched) {
      item.touched = false;
      item.election.publish();
      if (item.isLeaderless == item.election.knowsOfLeader()) {
        item.isLeaderless = !item.isLeaderless;
        setMember(leaderless, item, item.isLeaderless);
      }
      if (item.hasWaitingVote != item.election.hasWaitingVote()) {
        item.hasWaitingVote = !item.hasWaitingVote;
        setMember(withWaitingVotes, item, item.hasWaitingVote);
      }
    }
    touched.clear();
  }

  /** Returns when to step again, which is now during a sweep. */
  long deadline() {
    if (!sweep.isEmpty()) {
      return context.now;
    }
    return alarms.isEmpty() ? Timing.NEVER : alarms.peek().at();
  }

  private static void setMember(Set<Item> set, Item item, boolean isMember) {
    if (isMember) {
      set.add(item);
    } else {
      set.remove(item);
    }
  }

  private void addToSweep(Item item) {
    if (!item.inSweep) {
      item.inSweep = true;
      sweep.add(item);
    }
  }

  private void markDue(Item item) {
    if (!item.due && !item.removed) {
      item.due = true;
      due.add(item);
    }
  }
}
