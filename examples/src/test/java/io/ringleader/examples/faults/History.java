package io.ringleader.examples.faults;

import com.google.common.base.Splitter;
import io.ringleader.RevocationReason;
import io.ringleader.examples.local.Event;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges what {@link ProbedMember}s have reported, and checks it against {@code exclusive}. */
final class History {
  private final List<Term> terms = new ArrayList<>();

  /** Adds one JVM's events. */
  History add(String process, List<Event> events) {
    Map<Long, Term> own = new LinkedHashMap<>();
    for (Event event : events) {
      if (event.kind().equals(ProbedMember.VALID)) {
        own.computeIfAbsent(event.term(), number -> new Term(process, number)).extend(event);
      }
    }
    for (Event event : events) {
      if (event.kind().equals(Event.REVOKED) && own.containsKey(event.term())) {
        own.get(event.term()).givenUp = !event.text().equals(RevocationReason.EXPIRED.name());
      }
    }
    terms.addAll(own.values());
    terms.sort(Comparator.comparingLong(term -> term.firstYesNanos));
    return this;
  }

  int termCount() {
    return terms.size();
  }

  long readingCount() {
    return terms.stream().mapToLong(term -> term.readings).sum();
  }

  List<String> violations() {
    List<String> found = new ArrayList<>();
    for (int i = 0; i < terms.size(); i++) {
      Term earlier = terms.get(i);
      for (Term later : terms.subList(i + 1, terms.size())) {
        if (later.number <= earlier.number) {
          found.add("term does not rise: " + later + " follows " + earlier);
        }
        if (earlier.lastYesNanos >= later.firstYesNanos) {
          found.add("overlap: " + earlier + " is still valid after " + later + " began");
        } else if (!earlier.givenUp && earlier.leaseEndNanos > later.firstYesNanos) {
          // A dead or frozen leader asks nothing, but would have heard yes until then.
          found.add("lease cut short: " + later + " began within the lease of " + earlier);
        }
      }
    }
    return found;
  }

  /** The span in which a term was certainly valid: after its first yes, up to before its last. */
  private static final class Term {
    final String process;
    final long number;
    long firstYesNanos = Long.MAX_VALUE;
    long lastYesNanos = Long.MIN_VALUE;
    long leaseEndNanos = Long.MIN_VALUE;
    long readings;
    boolean givenUp;

    Term(String process, long number) {
      this.process = process;
      this.number = number;
    }

    void extend(Event yes) {
      List<String> stamps = Splitter.on(' ').splitToList(yes.text());
      firstYesNanos = Math.min(firstYesNanos, Long.parseLong(stamps.get(0)));
      lastYesNanos = Math.max(lastYesNanos, yes.nanos());
      leaseEndNanos = Math.max(leaseEndNanos, Long.parseLong(stamps.get(1)));
      readings++;
    }

    @Override
    public String toString() {
      return String.format(
          "term %d of %s [%d, %d, lease to %d]",
          number, process, firstYesNanos, lastYesNanos, leaseEndNanos);
    }
  }
}
