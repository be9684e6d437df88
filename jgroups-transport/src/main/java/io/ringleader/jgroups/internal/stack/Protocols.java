package io.ringleader.jgroups.internal.stack;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.net.Inet6Address;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import org.jgroups.Lifecycle;
import org.jgroups.protocols.Discovery;
import org.jgroups.protocols.FD_ALL3;
import org.jgroups.protocols.MERGE3;
import org.jgroups.protocols.UNICAST3;
import org.jgroups.protocols.VERIFY_SUSPECT2;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.protocols.pbcast.NAKACK2;
import org.jgroups.protocols.pbcast.STABLE;
import org.jgroups.stack.Configurator;
import org.jgroups.stack.Protocol;
import org.jgroups.stack.ProtocolStack;
import org.jgroups.util.StackType;
import org.jspecify.annotations.Nullable;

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

  /**
   * Returns the protocols, bottom first. The warnings that are switched off are about messages from
   * and to members that have just left, which is routine because members leave without a LEAVE.
   */
  static List<Protocol> membership(Duration failureTimeout) {
    long timeout = Math.max(failureTimeout.toMillis(), LEAST_TIMEOUT_MILLIS);
    // Repairs need not slow down when the application tolerates long silences.
    long repair = Math.min(timeout, 5000);
    // FD_ALL3 suspects a member after three to four intervals of silence.
    long heartbeat = timeout * 3 / 4;
    return List.of(
        new MERGE3().setMinInterval(repair).setMaxInterval(repair * 2),
        new FD_ALL3().setInterval(heartbeat).setTimeout(3 * heartbeat),
        new VERIFY_SUSPECT2().setTimeout(repair / 2),
        new NAKACK2()
            .useMcastXmit(false)
            .logDiscardMessages(false)
            .logNotFoundMessages(false)
            .setXmitInterval(repair)
            .setXmitTableNumRows(TABLE_ROWS)
            .setXmitTableMsgsPerRow(MESSAGES_PER_ROW),
        new UNICAST3()
            .logNotFoundMsgs(false)
            .setXmitInterval(repair)
            .setXmitTableNumRows(TABLE_ROWS)
            .setXmitTableMsgsPerRow(MESSAGES_PER_ROW),
        new STABLE(),
        new GMS()
            .logCollectMessages(false)
            .logViewWarnings(false)
            .printLocalAddress(false)
            .setJoinTimeout(JOIN_TIMEOUT_MILLIS)
            .setMaxJoinAttempts(MAX_JOIN_ATTEMPTS)
            .setMergeTimeout(2 * repair)
            .setViewAckCollectionTimeout(repair / 2)
            .setValue("all_clients_retry_timeout", JOIN_RETRY_MILLIS));
  }

  /**
   * Initialises the protocols, bottom first. JChannel and ProtocolStack would also look for an
   * address beyond loopback for each protocol and component, and warn each time on a host that has
   * none. Only the application's protocol can need one.
   */
  static void initialise(ProtocolStack stack, @Nullable Discovery ofApplication) throws Exception {
    stack.setDownProtocol(stack.getTopProtocol());
    StackType family =
        stack.getTransport().getBindAddress() instanceof Inet6Address
            ? StackType.IPv6
            : StackType.IPv4;
    if (ofApplication != null) {
      Configurator.setDefaultAddressValues(ofApplication, family);
      // It has a thread of its own, which must see its answers and its exceptions.
      ofApplication.setValue("async_discovery", false).setValue("num_discovery_runs", 1);
    }
    for (Protocol protocol : Lists.reverse(stack.getProtocols())) {
      protocol.init();
      List<Object> components = requireNonNullElse(protocol.getComponents(), List.of());
      for (Lifecycle component : Iterables.filter(components, Lifecycle.class)) {
        component.init();
      }
    }
    if (ofApplication != null) {
      Configurator.resolveAndAssignFields(ofApplication, new HashMap<>(), family);
    }
    stack.getTransport().getDiagnosticsHandler().setEnabled(false);
  }
}
