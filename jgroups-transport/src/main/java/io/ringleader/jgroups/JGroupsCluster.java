package io.ringleader.jgroups;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.net.HostAndPort;
import io.ringleader.Cluster;
import io.ringleader.Guarantee;
import io.ringleader.jgroups.internal.Endpoints;
import io.ringleader.jgroups.internal.NetworkSettings;
import io.ringleader.jgroups.internal.OwnStackTransport;
import io.ringleader.jgroups.internal.SharedChannelTransport;
import io.ringleader.spi.ClusterBuilder;
import io.ringleader.spi.Transport;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.sql.DataSource;
import org.jgroups.JChannel;
import org.jgroups.protocols.Discovery;
import org.jspecify.annotations.Nullable;

/**
 * Starts a member of a cluster. With no settings, members on one machine find each other.
 *
 * <pre>{@code
 * try (Cluster cluster = JGroupsCluster.builder("orders", Guarantee.available()).start()) {
 *   cluster.election("scheduler").campaign();
 * }
 * }</pre>
 */
public final class JGroupsCluster {
  private JGroupsCluster() {}

  /** Returns a builder for one member. Members with the same cluster name elect together. */
  public static Builder builder(String clusterName, Guarantee guarantee) {
    return new Builder(clusterName, guarantee);
  }

  /**
   * One member's settings. Addresses are written {@code host:port}, and IPv6 ones {@code
   * [::1]:7800}. Seeds and the three kinds of discovery may be combined.
   */
  public static final class Builder extends ClusterBuilder<Builder> {
    private @Nullable HostAndPort bind;
    private @Nullable HostAndPort advertise;
    private List<HostAndPort> seeds = List.of();
    private @Nullable HostAndPort dnsDiscovery;
    private @Nullable DataSource jdbcDiscovery;
    private @Nullable Discovery discovery;
    private @Nullable SSLContext tls;
    private boolean allowPlaintext;
    private @Nullable JChannel channel;

    private Builder(String clusterName, Guarantee guarantee) {
      super(clusterName, guarantee);
    }

    /**
     * Sets where this member listens, 127.0.0.1 by default. Without a port it takes the first free
     * one from 7800 to 7809, and with port 0 any free one. Beyond loopback it needs {@link #tls} or
     * {@link #allowPlaintext}.
     */
    public Builder bind(String hostAndPort) {
      bind = Endpoints.parse("bind", hostAndPort);
      return this;
    }

    /**
     * Sets where the others reach this member, if not where it listens, as in a container with a
     * mapped port. The address must lead to this member alone. The port defaults to the bound one.
     */
    public Builder advertise(String hostAndPort) {
      advertise = Endpoints.parseReachable("advertise", hostAndPort);
      return this;
    }

    /**
     * Sets where to look for other members. One that is running is enough, and the list may include
     * this member. Names are looked up again and again. A missing port is that of {@link #bind}, or
     * 7800. Without seeds or discovery, a member tries 127.0.0.1 on the ports 7800 to 7809.
     */
    public Builder seeds(String... hostAndPort) {
      seeds = Endpoints.parseSeeds(hostAndPort);
      return this;
    }

    /**
     * Looks for members at every address of a DNS name, such as a Kubernetes headless service's.
     * The port defaults to the one that this member advertises.
     */
    public Builder dnsDiscovery(String nameAndPort) {
      dnsDiscovery = Endpoints.parseReachable("dnsDiscovery", nameAndPort);
      return this;
    }

    /**
     * Finds members through the table {@code ringleader_members}, which is created if missing.
     * {@link #start} fails if it cannot read the table. Elections do not use the database.
     */
    public Builder jdbcDiscovery(DataSource dataSource) {
      checkArgument(dataSource != null, "jdbcDiscovery is null; give a DataSource or omit it");
      jdbcDiscovery = dataSource;
      return this;
    }

    /** Finds members with any JGroups discovery protocol. Each start needs a new instance. */
    public Builder discovery(Discovery protocol) {
      checkArgument(protocol != null, "discovery is null; give a JGroups protocol or omit it");
      discovery = protocol;
      return this;
    }

    /**
     * Turns on mutual TLS. The context holds this member's key and certificate, and the authorities
     * that it trusts. Whoever has a certificate from one of those can join, whatever its host name.
     */
    public Builder tls(SSLContext context) {
      checkArgument(context != null, "tls is null; give an SSLContext or omit the setting");
      try {
        context.createSSLEngine();
      } catch (IllegalStateException e) {
        throw new IllegalArgumentException(
            "tls has an SSLContext that is not initialized; call its init() with key and trust"
                + " managers",
            e);
      }
      tls = context;
      return this;
    }

    /** Allows addresses beyond loopback without TLS. Whoever reaches the port can then join. */
    public Builder allowPlaintext() {
      allowPlaintext = true;
      return this;
    }

    /**
     * Shares the application's connected channel and opens no port. Every member of its group needs
     * {@code FORK} in its stack. Addresses, discovery and security are then the channel's, and a
     * crash is noticed no sooner than a freeze. Closing the cluster leaves the channel open.
     */
    public Builder channel(JChannel channel) {
      checkArgument(channel != null, "channel is null; give a JChannel or omit the setting");
      this.channel = channel;
      return this;
    }

    /**
     * Opens this member's port and returns, without waiting for other members or a leader.
     *
     * @throws IllegalStateException naming the setting and the cure
     */
    public Cluster start() {
      return start(transport());
    }

    Transport<?> transport() {
      NetworkSettings network =
          new NetworkSettings(
              bind, advertise, seeds, dnsDiscovery, jdbcDiscovery, discovery, tls, allowPlaintext);
      if (channel != null) {
        checkState(
            !network.isCustomized(),
            "channel is set together with bind, advertise, seeds, discovery, tls or allowPlaintext,"
                + " which cannot change a shared channel; set them in its own stack");
        return new SharedChannelTransport(clusterName(), channel);
      }
      checkState(
          discovery == null || discovery.getProtocolStack() == null,
          "discovery has a protocol that is already part of a stack; give each start a new one");
      return new OwnStackTransport(clusterName(), failureTimeout(), network);
    }

    @Override
    protected Builder self() {
      return this;
    }
  }
}
