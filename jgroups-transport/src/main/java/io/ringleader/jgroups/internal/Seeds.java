package io.ringleader.jgroups.internal;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.ringleader.jgroups.internal.link.Mesh;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The static seeds. Names are looked up in every round, so they may appear late or move. */
final class Seeds implements Finder.Source {
  private static final Logger log = LoggerFactory.getLogger(Seeds.class);

  private final List<InetSocketAddress> literals = new ArrayList<>();
  private final List<HostAndPort> names = new ArrayList<>();
  private final Set<HostAndPort> unresolved = new HashSet<>();
  private final Mesh mesh;

  Seeds(NetworkSettings settings, Mesh mesh) {
    this.mesh = mesh;
    for (HostAndPort given : settings.seeds()) {
      HostAndPort seed = given.withDefaultPort(settings.usualPort());
      if (InetAddresses.isInetAddress(seed.getHost())) {
        literals.add(
            new InetSocketAddress(InetAddresses.forString(seed.getHost()), seed.getPort()));
      } else {
        names.add(seed);
      }
    }
    if (settings.seeds().isEmpty()) {
      for (int port = NetworkSettings.FIRST_PORT; port <= NetworkSettings.LAST_PORT; port++) {
        literals.add(
            new InetSocketAddress(InetAddresses.forString(NetworkSettings.LOOPBACK), port));
      }
    }
  }

  @Override
  public void search(boolean first) {
    for (InetSocketAddress address : literals) {
      mesh.search(address);
    }
    for (HostAndPort name : names) {
      try {
        for (InetAddress address : InetAddress.getAllByName(name.getHost())) {
          mesh.search(new InetSocketAddress(address, name.getPort()));
        }
        unresolved.remove(name);
      } catch (UnknownHostException e) {
        if (unresolved.add(name)) {
          log.info("The seed {} does not resolve; {} keeps trying", name, mesh.self());
        }
      }
    }
  }
}
