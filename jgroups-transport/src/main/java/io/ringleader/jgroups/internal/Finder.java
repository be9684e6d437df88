package io.ringleader.jgroups.internal;

import io.ringleader.jgroups.internal.link.Mesh;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks one source of addresses again and again, on a thread where it may block. */
final class Finder implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(Finder.class);

  interface Source {
    /** Hands the addresses where members may be to {@link Mesh#search}. */
    void search(boolean first) throws InterruptedException;
  }

  private final Source source;
  private final long intervalNanos;
  private final Mesh mesh;
  private final Runnable afterFirstRound;
  private boolean failing;

  Finder(Source source, long intervalNanos, Mesh mesh, Runnable afterFirstRound) {
    this.source = source;
    this.intervalNanos = intervalNanos;
    this.mesh = mesh;
    this.afterFirstRound = afterFirstRound;
  }

  @Override
  public void run() {
    try {
      search(true);
      afterFirstRound.run();
      while (mesh.staysOpenFor(intervalNanos)) {
        search(false);
      }
    } catch (InterruptedException e) {
      // Closing.
    }
  }

  private void search(boolean first) throws InterruptedException {
    try {
      source.search(first);
      failing = false;
    } catch (RuntimeException e) {
      if (!failing && !mesh.isClosed()) {
        log.warn("Discovery failed; {} keeps trying", mesh.self(), e);
      }
      failing = true;
    }
  }
}
