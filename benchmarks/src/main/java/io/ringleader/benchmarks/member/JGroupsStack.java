package io.ringleader.benchmarks.member;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jgroups.JChannel;
import org.jgroups.protocols.BARRIER;
import org.jgroups.protocols.FD_ALL3;
import org.jgroups.protocols.FD_SOCK2;
import org.jgroups.protocols.FRAG2;
import org.jgroups.protocols.MERGE3;
import org.jgroups.protocols.MFC;
import org.jgroups.protocols.TCP;
import org.jgroups.protocols.TCPPING;
import org.jgroups.protocols.UFC;
import org.jgroups.protocols.UNICAST3;
import org.jgroups.protocols.VERIFY_SUSPECT2;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.protocols.pbcast.NAKACK2;
import org.jgroups.protocols.pbcast.STABLE;
import org.jgroups.protocols.pbcast.STATE_TRANSFER;
import org.jgroups.stack.Protocol;

/**
 * The peers' JGroups stacks, bottom first: TCP on loopback, a fixed list of hosts, no multicast.
 *
 * <p>This class also runs on the older JGroups of jgroups-raft, whose setters differ in their
 * return types. It therefore sets properties by name.
 */
final class JGroupsStack {
  private JGroupsStack() {}

  /** The protocols and timings of the {@code tcp.xml} that JGroups ships. */
  static List<Protocol> plain(MemberSettings settings) {
    return List.of(
        transport(settings),
        discovery(settings),
        new MERGE3().setValue("min_interval", 10_000L).setValue("max_interval", 30_000L),
        crashDetector(settings),
        new FD_ALL3().setValue("timeout", 40_000L).setValue("interval", 5_000L),
        new VERIFY_SUSPECT2().setValue("timeout", 1_500L),
        new BARRIER(),
        new NAKACK2().setValue("use_mcast_xmit", false),
        new UNICAST3(),
        new STABLE(),
        membership(2_000),
        new MFC(),
        new UFC(),
        new FRAG2(),
        new STATE_TRANSFER());
  }

  /** The fastest failover: no second look at a suspect, and nothing that an election can spare. */
  static List<Protocol> tuned(MemberSettings settings) {
    long timeoutMillis = settings.timeoutMillis();
    return List.of(
        transport(settings).setValue("tcp_nodelay", true).setValue("enable_suspect_events", true),
        discovery(settings),
        new MERGE3().setValue("min_interval", 500L).setValue("max_interval", 1_000L),
        crashDetector(settings),
        new FD_ALL3().setValue("timeout", timeoutMillis).setValue("interval", timeoutMillis / 5),
        new NAKACK2().setValue("use_mcast_xmit", false),
        new UNICAST3(),
        new STABLE(),
        membership(300));
  }

  static JChannel channel(MemberSettings settings, List<Protocol> stack) throws Exception {
    JChannel channel = new JChannel(stack);
    // Diagnostics would open a multicast socket on connecting.
    channel.getProtocolStack().getTransport().getDiagnosticsHandler().setEnabled(false);
    channel.setName(settings.name());
    return channel;
  }

  private static Protocol transport(MemberSettings settings) {
    return new TCP()
        .setValue("bind_addr", InetAddress.getLoopbackAddress())
        .setValue("bind_port", settings.port())
        .setValue("port_range", 0)
        .setValue("sock_conn_timeout", 300);
  }

  private static Protocol discovery(MemberSettings settings) {
    List<InetSocketAddress> hosts = new ArrayList<>();
    for (int member = 0; member < settings.size(); member++) {
      hosts.add(
          new InetSocketAddress(InetAddress.getLoopbackAddress(), settings.firstPort() + member));
    }
    TCPPING ping = new TCPPING();
    ping.setInitialHosts(hosts);
    return ping.setValue("port_range", 0).setValue("async_discovery", true);
  }

  private static Protocol crashDetector(MemberSettings settings) {
    return new FD_SOCK2()
        .setValue("bind_addr", InetAddress.getLoopbackAddress())
        .setValue("offset", settings.size())
        .setValue("port_range", 0);
  }

  private static Protocol membership(long joinTimeoutMillis) {
    return new GMS()
        .setValue("print_local_addr", false)
        .setValue("join_timeout", joinTimeoutMillis);
  }
}
