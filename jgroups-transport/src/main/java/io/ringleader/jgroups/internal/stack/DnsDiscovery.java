package io.ringleader.jgroups.internal.stack;

import java.util.List;
import javax.naming.directory.DirContext;
import org.jgroups.Address;
import org.jgroups.conf.ClassConfigurator;
import org.jgroups.protocols.dns.DNS_PING;
import org.jgroups.protocols.dns.DefaultDNSResolver;

/** DNS_PING over the JVM's own resolver, which knows the pod's search domains and both families. */
public final class DnsDiscovery extends DNS_PING {
  @SuppressWarnings("NullAway") // The JNDI context serves only the lookups that are overridden.
  public DnsDiscovery(String name, int port) {
    id = ClassConfigurator.getProtocolId(DNS_PING.class);
    dns_query = name;
    // DNS_PING takes ports from the answers only for this type of record.
    dns_record_type = "SRV";
    dns_resolver =
        new DefaultDNSResolver((DirContext) null) {
          @Override
          public List<Address> resolveIps(String query, DNSRecordType type) {
            return resolveIPEntries(query, Integer.toString(port));
          }

          @Override
          public void close() {}
        };
  }
}
