package io.ringleader.benchmarks.chaos;

import static io.ringleader.benchmarks.chaos.Violation.Promise.HIGHER_TERM_WINS;
import static io.ringleader.benchmarks.chaos.Violation.Promise.LEADER_AFTER_HEAL;
import static io.ringleader.benchmarks.chaos.Violation.Promise.LEADER_DURING_FAULT;
import static io.ringleader.benchmarks.chaos.Violation.Promise.NO_MINORITY_LEADER;
import static io.ringleader.benchmarks.chaos.Violation.Promise.NO_REVIVAL;
import static io.ringleader.benchmarks.chaos.Violation.Promise.ONE_LEADER_AT_ONCE;
import static io.ringleader.benchmarks.chaos.Violation.Promise.ONE_LEADER_PER_TERM;
import static io.ringleader.benchmarks.chaos.Violation.Promise.RISING_TERMS;
import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;

import io.ringleader.Guarantee;
import io.ringleader.benchmarks.chaos.History.Agreement;
import io.ringleader.benchmarks.chaos.History.Overlap;
import io.ringleader.benchmarks.chaos.Violation.Promise;
import io.ringleader.benchmarks.chaos.member.Tenure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Holds a history against the promises of a guarantee. */
final class Checker {
  /** How many failure timeouts a group has to agree on a leader. */
  static final int AGREEMENT_TIMEOUTS = 3;

  /** How long conditions must stay the same to show that an agreement was reached and lasted. */
  static final int STEADY_TIMEOUTS = AGREEMENT_TIMEOUTS + 1;

  private final History history;
  private final Guarantee.Kind guarantee;
  private final boolean hasVoters;
  private final long timeoutNanos;
  private final List<Violation> violations = new ArrayList<>();

  private Checker(History history, Guarantee.Kind guarantee, Duration failureTimeout) {
    this.history = history;
    this.guarantee = guarantee;
    this.hasVoters = guarantee != Guarantee.Kind.AVAILABLE;
    this.timeoutNanos = failureTimeout.toNanos();
  }

  static List<Violation> check(History history, Guarantee.Kind guarantee, Duration failureTimeout) {
    Checker checker = new Checker(history, guarantee, failureTimeout);
    List<Tenure> tenures = history.tenures();
    for (int i = 0; i < tenures.size(); i++) {
      for (Tenure later : tenures.subList(i + 1, tenures.size())) {
        checker.checkTerms(tenures.get(i), later);
      }
    }
    history.overlaps().forEach(checker::checkOverlap);
    for (Episode episode : history.episodes()) {
      checker.checkGroups(episode);
      checker.checkHeal(episode);
    }
    checker.violations.sort(comparingLong(Violation::atNanos));
    return checker.violations;
  }

  private void checkTerms(Tenure earlier, Tenure later) {
    boolean sameMember = earlier.member().equals(later.member());
    if (later.term() == earlier.term() && sameMember) {
      report(NO_REVIVAL, later.firstNanos(), name(later) + " was valid again after it had ended");
    } else if (later.term() == earlier.term() && hasVoters) {
      report(ONE_LEADER_PER_TERM, later.firstNanos(), name(earlier) + " and " + name(later));
    } else if (later.term() < earlier.term()) {
      // A pause can delay a first stamp, so the order of first stamps alone proves nothing.
      boolean beganLater = later.absentNanos() > earlier.firstNanos();
      boolean outlasted = later.lastNanos() > earlier.firstNanos();
      boolean inOtherGroup = !hasVoters && !sameMember && duringNetworkFault(earlier, later);
      if (!inOtherGroup && (beganLater || (outlasted && guarantee == Guarantee.Kind.EXCLUSIVE))) {
        report(RISING_TERMS, later.firstNanos(), name(later) + " came after " + name(earlier));
      }
    }
  }

  private void checkOverlap(Overlap overlap) {
    boolean networkWasBroken = duringNetworkFault(overlap.fromNanos(), overlap.untilNanos());
    boolean allowed =
        switch (guarantee) {
          case AVAILABLE -> networkWasBroken;
          // Only a broken network can make a voter confirm the crash of a live leader.
          case FENCED -> networkWasBroken && overlap.nanos() < timeoutNanos;
          case EXCLUSIVE -> false;
        };
    if (!allowed) {
      report(
          ONE_LEADER_AT_ONCE,
          overlap.fromNanos(),
          "%s and %s were both valid for %d ms"
              .formatted(
                  name(overlap.earlier()),
                  name(overlap.later()),
                  NANOSECONDS.toMillis(overlap.nanos())));
    }
  }

  private boolean duringNetworkFault(Tenure earlier, Tenure later) {
    return duringNetworkFault(earlier.firstNanos(), later.firstNanos());
  }

  private boolean duringNetworkFault(long fromNanos, long untilNanos) {
    return history.episodes().stream()
        .filter(Episode::breaksNetwork)
        .anyMatch(it -> it.startNanos() <= fromNanos && untilNanos <= deadline(it.healedNanos()));
  }

  private void checkGroups(Episode episode) {
    if (episode.faults().size() != 1) {
      return;
    }
    long sinceNanos = episode.faults().get(0).sinceNanos();
    long untilNanos = episode.healingNanos();
    for (List<String> group : episode.faults().get(0).fault().groups()) {
      if (hasVoters && group.size() <= Members.NAMES.size() / 2) {
        checkNobodyLeads(episode, group, sinceNanos + timeoutNanos);
      } else if (untilNanos - sinceNanos >= STEADY_TIMEOUTS * timeoutNanos) {
        checkAgreement(LEADER_DURING_FAULT, episode, group, sinceNanos, untilNanos);
      }
    }
  }

  private void checkNobodyLeads(Episode episode, List<String> minority, long fromNanos) {
    for (Tenure tenure : history.tenures()) {
      long validNanos = Math.max(tenure.firstNanos(), fromNanos);
      if (minority.contains(tenure.member())
          && validNanos < Math.min(tenure.lastNanos(), episode.healingNanos())) {
        report(NO_MINORITY_LEADER, validNanos, name(tenure) + " was valid during " + episode);
      }
    }
  }

  private void checkHeal(Episode episode) {
    long healedNanos = episode.healedNanos();
    Optional<Tenure> winner =
        checkAgreement(LEADER_AFTER_HEAL, episode, Members.NAMES, healedNanos, episode.endNanos());
    for (Tenure rival : history.tenures()) {
      boolean ledAfterHeal =
          rival.firstNanos() < episode.endNanos() && rival.lastNanos() > healedNanos;
      if (ledAfterHeal && winner.isPresent() && rival.term() > winner.get().term()) {
        report(HIGHER_TERM_WINS, rival.lastNanos(), name(winner.get()) + " beat " + name(rival));
      }
    }
  }

  /** Returns the leader that the group agreed on in time and kept. */
  private Optional<Tenure> checkAgreement(
      Promise promise, Episode episode, List<String> group, long fromNanos, long untilNanos) {
    long deadlineNanos = deadline(fromNanos);
    Agreement agreement = history.agreement(group, untilNanos).orElse(null);
    String evidence;
    if (agreement == null) {
      evidence =
          group.stream()
              .sorted()
              .map(member -> member + " names " + history.opinion(member, untilNanos).leader())
              .collect(joining(", ", "no agreement " + after(fromNanos, untilNanos) + ": ", ""));
    } else if (agreement.sinceNanos() > deadlineNanos) {
      evidence = "one agreed leader only " + after(fromNanos, agreement.sinceNanos());
    } else if (agreement.leader().lastNanos() < deadlineNanos) {
      evidence = "all name " + name(agreement.leader()) + ", which is not valid";
    } else {
      return Optional.of(agreement.leader());
    }
    report(promise, deadlineNanos, episode + ": " + evidence);
    return Optional.empty();
  }

  private long deadline(long fromNanos) {
    return fromNanos + AGREEMENT_TIMEOUTS * timeoutNanos;
  }

  private static String after(long fromNanos, long untilNanos) {
    return "after " + NANOSECONDS.toMillis(untilNanos - fromNanos) + " ms";
  }

  private static String name(Tenure tenure) {
    return tenure.member() + "'s term " + tenure.term();
  }

  private void report(Promise promise, long atNanos, String evidence) {
    violations.add(new Violation(promise, atNanos, evidence));
  }
}
