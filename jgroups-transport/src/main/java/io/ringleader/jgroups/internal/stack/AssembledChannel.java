package io.ringleader.jgroups.internal.stack;

import com.google.common.collect.Iterables;
import java.net.Inet6Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.jgroups.JChannel;
import org.jgroups.Lifecycle;
import org.jgroups.protocols.Discovery;
import org.jgroups.stack.Configurator;
import org.jgroups.stack.Protocol;
import org.jgroups.stack.ProtocolStack;
import org.jgroups.util.StackType;
import org.jgroups.util.Util;

/**
 * A channel over ready-made protocols. JGroups' own constructor looks for a non-loopback address
 * for each protocol and component, and warns each time on a host that has none. Ours need no
 * address.
 */
final class AssembledChannel extends JChannel {
  /** The protocols come bottom first. */
  AssembledChannel(List<Protocol> protocols) throws Exception {
    super(false);
    prot_stack = new Stack(protocols).setChannel(this);
    prot_stack.init();
    prot_stack.getTransport().getDiagnosticsHandler().setEnabled(false);
  }

  private static final class Stack extends ProtocolStack {
    private final List<Protocol> protocols;

    Stack(List<Protocol> protocols) {
      this.protocols = protocols;
    }

    @Override
    public void init() throws Exception {
      top_prot = Configurator.connectProtocols(protocols);
      top_prot.setUpProtocol(this);
      setDownProtocol(top_prot);
      bottom_prot = protocols.get(0);
      protocols.forEach(protocol -> protocol.setProtocolStack(this));
      try {
        for (Protocol protocol : protocols) {
          initialise(protocol);
        }
      } catch (Exception e) {
        destroy();
        throw e;
      }
    }

    private void initialise(Protocol protocol) throws Exception {
      StackType family =
          getTransport().getBindAddress() instanceof Inet6Address ? StackType.IPv6 : StackType.IPv4;
      if (protocol instanceof Discovery
          && !protocol.getClass().getPackageName().equals(getClass().getPackageName())) {
        // The application's own protocol may count on JGroups' default addresses.
        Configurator.setDefaultAddressValues(protocol, family);
      }
      protocol.init();
      List<Object> components = new ArrayList<>();
      Util.forAllComponents(protocol, (component, prefix) -> components.add(component));
      for (Lifecycle component : Iterables.filter(components, Lifecycle.class)) {
        component.init();
      }
      if (protocol instanceof Discovery) {
        Configurator.resolveAndAssignFields(protocol, new HashMap<>(), family);
      }
    }
  }
}
