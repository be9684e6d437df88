package io.ringleader.examples.faults;

import io.ringleader.Election;
import io.ringleader.Leadership;
import io.ringleader.examples.local.ChildMember;
import io.ringleader.examples.local.Event;
import java.util.concurrent.locks.LockSupport;

/** A member that asks every millisecond whether it leads, and reports each yes. */
public final class ProbedMember extends ChildMember {
  /** A yes, stamped before the question. The text is a stamp after it, and the lease's end. */
  static final String VALID = "valid";

  /** The first no after a yes. */
  static final String LAPSED = "lapsed";

  public static void main(String[] args) {
    new ProbedMember().run(args);
  }

  @Override
  protected void prepare(Election election) {
    Thread probe = new Thread(() -> probe(election), "probe");
    probe.setDaemon(true);
    probe.start();
  }

  private static void probe(Election election) {
    Leadership held = null;
    boolean led = false;
    while (true) {
      // A stamp on each side, so that a freeze in between cannot fake a stale or an early answer.
      long before = System.nanoTime();
      boolean leads = election.isLeader();
      if (leads) {
        held = election.leadership().orElse(held);
      }
      if (held != null && (leads || held.isValid())) {
        long leaseEnd = before + held.remaining().toNanos();
        new Event(before, VALID, held.term(), System.nanoTime() + " " + leaseEnd).report();
        led = true;
      } else if (led) {
        new Event(before, LAPSED, held.term(), "").report();
        led = false;
      }
      LockSupport.parkNanos(1_000_000);
    }
  }
}
