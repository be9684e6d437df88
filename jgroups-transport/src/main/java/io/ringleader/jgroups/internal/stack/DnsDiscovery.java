package io.ringleader.jgroups.internal.stack;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import org.jgroups.Address;
import org.jgroups.conf.ClassConfigurator;
import org.jgroups.protocols.dns.DNSResolver;
import org.jgroups.protocols.dns.DNS_PING;
import org.jgroups.stack.IpAddress;

/** DNS_PING over the JVM's own resolver, which knows the pod's search domains and both families. */
public final class DnsDiscovery extends DNS_PING {
  public DnsDiscovery(String name, int port) {
    id = ClassConfigurator.getProtocolId(DNS_PING.class);
    dns_query = name;
    // DNS_PING takes ports from the answers only for this type of record.
    dns_record_type = "SRV";
    dns_resolver =
        new DNSResolver() {
          @Override
          public List<Address> resolveIps(String query, DNSRecordType type) {
            try {
              return Arrays.stream(InetAddress.getAllByName(query))
                  .<Address>map(address -> new IpAddress(address, port))
                  .toList();
            } catch (UnknownHostException noPodYet) {
              return List.of();
            }
          }

          @Override
          public void close() {}
        };
  }
}
