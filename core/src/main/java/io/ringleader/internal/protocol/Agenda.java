package io.ringleader.internal.protocol;

import static com.google.common.base.Verify.verify;
import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A member's elections, and which of them need a look now or later. */
final class Agenda {
  /** An election's place in the agenda. */
  private static final class Item {
    final Contest contest;
    boolean due;
    boolean touched;
    long alarmAt = Timing.NEVER;

    Item(Contest contest) {
      this.contest = contest;
    }
  }

  private record Alarm(long at, Item item) implements Comparable<Alarm> {
    @Override
    public int compareTo(Alarm other) {
      return Long.compare(at, other.at);
    }
  }

  private final Context context;
  private final Map<String, Item> items = new LinkedHashMap<>();
  private final PriorityQueue<Alarm> alarms = new PriorityQueue<>();
  private final Queue<Item> due = new ArrayDeque<>();
  private final List<Item> touched = new ArrayList<>();

  Agenda(Context context) {
    this.context = context;
  }

  int size() {
    return items.size();
  }

  @Nullable Contest get(String election) {
    Item item = items.get(election);
    return item == null ? null : item.contest;
  }

  List<Contest> contests() {
    List<Contest> contests = new ArrayList<>(items.size());
    for (Item item : items.values()) {
      contests.add(item.contest);
    }
    return contests;
  }

  void add(Contest contest) {
    items.put(contest.name, new Item(contest));
  }

  void remove(Contest contest) {
    requireNonNull(items.remove(contest.name)).alarmAt = Timing.NEVER;
  }

  void markDue(Contest contest) {
    markDue(requireNonNull(items.get(contest.name)));
  }

  void markAllDue() {
    for (Item item : items.values()) {
      markDue(item);
    }
  }

  /** Advances every election that is marked or whose time has come. */
  void advance() {
    while (!alarms.isEmpty() && alarms.peek().at() <= context.now) {
      Alarm alarm = alarms.remove();
      if (alarm.at() == alarm.item().alarmAt) {
        alarm.item().alarmAt = Timing.NEVER;
        markDue(alarm.item());
      }
    }
    for (Item item = due.poll(); item != null; item = due.poll()) {
      item.due = false;
      long deadline = item.contest.advance();
      verify(deadline > context.now, "election '%s' left a deadline behind", item.contest.name);
      // A later deadline keeps the old alarm: one needless look costs less than one per heartbeat.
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
      item.contest.publish();
    }
    touched.clear();
  }

  long nextAlarm() {
    return alarms.isEmpty() ? Timing.NEVER : alarms.peek().at();
  }

  private void markDue(Item item) {
    if (!item.due) {
      item.due = true;
      due.add(item);
    }
  }
}
