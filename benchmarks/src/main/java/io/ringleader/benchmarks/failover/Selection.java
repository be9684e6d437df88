package io.ringleader.benchmarks.failover;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import picocli.CommandLine.Option;

/** The options that choose which cells to run. */
final class Selection {
  static final Cell SHORT_LEASE = new Cell(Subject.EXCLUSIVE, Fault.STOP, Cell.USUAL_MEMBERS, 200);
  static final Cell LARGE_CLUSTER =
      new Cell(Subject.AVAILABLE, Fault.KILL, 15, Cell.USUAL_TIMEOUT_MILLIS);

  private static final int MAX_MEMBERS = 50;
  // ZooKeeper would quietly lengthen a session of under two ticks.
  private static final long MIN_TIMEOUT_MILLIS = 200;
  private static final List<Subject> USUAL_SUBJECTS =
      List.copyOf(EnumSet.complementOf(EnumSet.of(Subject.JGROUPS_PLAIN)));
  private static final List<Fault> USUAL_FAULTS = List.of(Fault.KILL, Fault.STOP, Fault.TERM);

  @Option(
      names = "--systems",
      split = Converters.COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "NAME",
      converter = Converters.ToSubject.class,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all but jgroups-plain.")
  private List<Subject> subjects = new ArrayList<>();

  @Option(
      names = "--signals",
      split = Converters.COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "NAME",
      converter = Converters.ToFault.class,
      description =
          "Any of kill, stop, term, and none for an idle cluster. Default: the first three.")
  private List<Fault> faults = new ArrayList<>();

  @Option(
      names = "--members",
      split = Converters.COMMA,
      splitSynopsisLabel = ",",
      converter = Converters.ToCount.class,
      paramLabel = "N",
      description = "Cluster sizes, from 3 to 50. Default: 3.")
  private List<Integer> sizes = new ArrayList<>();

  @Option(
      names = "--timeout",
      split = Converters.COMMA,
      splitSynopsisLabel = ",",
      paramLabel = "TIME",
      converter = Converters.ToDuration.class,
      description = "Failure timeouts, from 200ms. Default: 1s. Ratis keeps its own.")
  private List<Duration> timeouts = new ArrayList<>();

  /** Every combination of what was chosen, or with no choice all that the targets need. */
  SortedSet<Cell> cells() {
    SortedSet<Cell> cells = new TreeSet<>();
    for (int size : or(sizes, List.of(Cell.USUAL_MEMBERS))) {
      checkArgument(
          size >= Cell.USUAL_MEMBERS && size <= MAX_MEMBERS,
          "--members is %s: choose from 3, where a majority survives the leader, to %s.",
          size,
          MAX_MEMBERS);
      for (Duration timeout : or(timeouts, List.of(Duration.ofMillis(Cell.USUAL_TIMEOUT_MILLIS)))) {
        checkArgument(
            timeout.toMillis() >= MIN_TIMEOUT_MILLIS,
            "--timeout is %sms: choose at least %sms.",
            timeout.toMillis(),
            MIN_TIMEOUT_MILLIS);
        addCombinations(cells, size, timeout.toMillis());
      }
    }
    checkArgument(
        !cells.isEmpty(),
        "Nothing to run: floor and jgroups-plain are not timed under stop. Choose another signal.");
    if (subjects.isEmpty() && faults.isEmpty() && sizes.isEmpty() && timeouts.isEmpty()) {
      cells.add(SHORT_LEASE);
      cells.add(LARGE_CLUSTER);
      cells.add(Cell.usual(Subject.JGROUPS_PLAIN, Fault.NONE));
      cells.add(Cell.usual(Subject.AVAILABLE, Fault.NONE));
    }
    return cells;
  }

  private void addCombinations(SortedSet<Cell> cells, int size, long timeoutMillis) {
    for (Subject subject : or(subjects, USUAL_SUBJECTS)) {
      for (Fault fault : or(faults, USUAL_FAULTS)) {
        if (subject.canBeTimedUnder(fault)) {
          cells.add(new Cell(subject, fault, size, timeoutMillis));
        }
      }
    }
  }

  private static <T> List<T> or(List<T> chosen, List<T> usual) {
    return chosen.isEmpty() ? usual : chosen;
  }
}
