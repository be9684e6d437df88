package io.ringleader.jgroups.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import io.ringleader.internal.Names;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads addresses as users type them. */
public final class Endpoints {
  private static final int MAX_SEEDS = 1000;

  private Endpoints() {}

  /** Checks the form and looks up no name. The port is optional. */
  public static HostAndPort parse(String setting, @Nullable String typed) {
    String text = typed == null ? "" : typed.strip();
    try {
      HostAndPort parsed = HostAndPort.fromString(text.toLowerCase(Locale.ROOT));
      if (!InetAddresses.isInetAddress(parsed.getHost())) {
        InternetDomainName.from(parsed.getHost());
      }
      return parsed;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          String.format(
              "%s '%s' is not an address; write host:port with a port up to 65535, such as"
                  + " 10.0.0.5:7800, node-1:7800 or [::1]:7800",
              setting, Names.printable(text)),
          e);
    }
  }

  /** Parses an address that others dial, which rules out port 0 and the wildcard. */
  public static HostAndPort parseReachable(String setting, @Nullable String typed) {
    HostAndPort parsed = parse(setting, typed);
    String host = parsed.getHost();
    checkArgument(
        parsed.getPortOrDefault(1) != 0
            && !(InetAddresses.isInetAddress(host)
                && InetAddresses.forString(host).isAnyLocalAddress()),
        "%s '%s' cannot be dialled; give one host and a port from 1 to 65535",
        setting,
        parsed);
    return parsed;
  }

  /** Each entry may hold several addresses, between commas or spaces. */
  public static List<HostAndPort> parseSeeds(@Nullable String @Nullable [] entries) {
    checkArgument(entries != null, "seeds is null; list addresses as host:port");
    List<HostAndPort> seeds = new ArrayList<>();
    Splitter splitter =
        Splitter.on(CharMatcher.is(',').or(CharMatcher.whitespace())).omitEmptyStrings();
    for (String entry : entries) {
      checkArgument(entry != null, "seeds has a null entry; list addresses as host:port");
      for (String seed : splitter.split(entry)) {
        seeds.add(parseReachable("seeds", seed));
      }
    }
    checkArgument(!seeds.isEmpty(), "seeds is empty; list at least one host:port, or omit it");
    checkArgument(
        seeds.size() <= MAX_SEEDS,
        "seeds has %s addresses; list at most %s, since a few lead to the rest",
        seeds.size(),
        MAX_SEEDS);
    return seeds;
  }

  static InetAddress resolve(String setting, HostAndPort endpoint) {
    try {
      return InetAddress.getAllByName(endpoint.getHost())[0];
    } catch (UnknownHostException e) {
      throw new IllegalStateException(
          String.format(
              "%s '%s' does not resolve; give an IP address or a name that does",
              setting, endpoint),
          e);
    }
  }
}
