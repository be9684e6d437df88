package io.ringleader.jgroups.internal.stack;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jgroups.conf.ClassConfigurator;
import org.jgroups.logging.Log;
import org.jgroups.protocols.FD_ALL3;
import org.jgroups.protocols.MERGE3;
import org.jgroups.protocols.UNICAST3;
import org.jgroups.protocols.VERIFY_SUSPECT2;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.protocols.pbcast.NAKACK2;
import org.jgroups.protocols.pbcast.STABLE;
import org.jgroups.stack.Protocol;

/** The protocols above discovery, timed so that a view never drops a member before the core has. */
final class Protocols {
  /** Elections do not wait for views, so views need not be quicker than this, at a cost in CPU. */
  private static final long LEAST_TIMEOUT_MILLIS = 2000;

  /** Only a frozen member makes anyone wait this long. Less would splinter the group under load. */
  private static final long JOIN_TIMEOUT_MILLIS = 5000;

  private static final int JOIN_RETRY_MILLIS = 300;
  private static final int MAX_JOIN_ATTEMPTS = 20;

  private static final int TABLE_ROWS = 4;
  private static final int MESSAGES_PER_ROW = 64;

  private Protocols() {}

  /** Returns the protocols, bottom first. */
  static List<Protocol> membership(Duration failureTimeout, BooleanSupplier closed) {
    long timeout = Math.max(failureTimeout.toMillis(), LEAST_TIMEOUT_MILLIS);
    // Repairs need not slow down when the application tolerates long silences.
    long repair = Math.min(timeout, 5000);
    return List.of(
        new MERGE3().setMinInterval(repair / 2).setMaxInterval(repair * 3 / 2),
        new FD_ALL3().setInterval(timeout / 2).setTimeout(timeout / 2 * 4),
        new VERIFY_SUSPECT2().setTimeout(repair / 2),
        new NAKACK2()
            .useMcastXmit(false)
            .setXmitInterval(repair)
            .setXmitTableNumRows(TABLE_ROWS)
            .setXmitTableMsgsPerRow(MESSAGES_PER_ROW),
        new UNICAST3()
            .setXmitInterval(repair)
            .setXmitTableNumRows(TABLE_ROWS)
            .setXmitTableMsgsPerRow(MESSAGES_PER_ROW),
        new STABLE(),
        new StoppableGms(closed)
            .printLocalAddress(false)
            .setJoinTimeout(JOIN_TIMEOUT_MILLIS)
            .setMaxJoinAttempts(MAX_JOIN_ATTEMPTS)
            .setMergeTimeout(2 * repair)
            .setViewAckCollectionTimeout(repair / 2));
  }

  /** Gives up a join when the member closes; GMS itself holds the channel's lock until it is in. */
  private static final class StoppableGms extends GMS {
    private final BooleanSupplier closed;

    StoppableGms(BooleanSupplier closed) {
      this.closed = closed;
      id = ClassConfigurator.getProtocolId(GMS.class);
      all_clients_retry_timeout = JOIN_RETRY_MILLIS;
    }

    @Override
    public boolean isLeaving() {
      return closed.getAsBoolean() || super.isLeaving();
    }

    @Override
    public Log getLog() {
      return QuietLog.INSTANCE;
    }
  }
}
