package io.ringleader.jgroups.internal.stack;

import io.ringleader.jgroups.internal.link.Mesh;
import io.ringleader.jgroups.internal.link.Peer;
import java.util.List;
import org.jgroups.Address;
import org.jgroups.BytesMessage;
import org.jgroups.Message;
import org.jgroups.View;
import org.jgroups.protocols.Discovery;
import org.jgroups.protocols.PingData;
import org.jgroups.protocols.PingHeader;
import org.jgroups.util.ByteArray;
import org.jgroups.util.NameCache;
import org.jgroups.util.Responses;

/**
 * TCPPING for whoever is connected. Joins and merges hear of live members only, so a stale address
 * in DNS or a database never slows them.
 */
final class LinkPing extends Discovery {
  /** Above JGroups' own, so that a real TCPPING can share the stack. It is on the wire. */
  private static final short ID = 21_068;

  private final Mesh mesh;
  private final Runnable onConnect;

  LinkPing(Mesh mesh, Runnable onConnect) {
    this.onConnect = onConnect;
    this.mesh = mesh;
    id = ID;
  }

  @Override
  public boolean isDynamic() {
    return true;
  }

  /** From here on the stack below GMS takes messages. */
  @Override
  public void handleConnect() {
    onConnect.run();
  }

  /** Leaves out the protocols below, which may block and have threads of their own. */
  @Override
  protected void callFindMembersInAllDiscoveryProtocols(
      List<Address> members, boolean initial, Responses responses) {
    findMembers(members, initial, responses);
    if (!initial) {
      responses.done(); // MERGE3 takes its answers by callback; JGroups would keep this a minute.
    }
  }

  @Override
  protected void findMembers(List<Address> members, boolean initial, Responses responses) {
    ByteArray self =
        marshal(
            new PingData(
                local_addr, false, NameCache.get(local_addr), Addresses.physical(mesh.self())));
    View current = view;
    for (Peer peer : mesh.connectedPeers()) {
      Address address = Addresses.of(peer);
      // A split shows between a coordinator and the rest. All pairs would cost n squared.
      if (current == null
          || is_coord
          || address.equals(current.getCoord())
          || !current.containsMember(address)) {
        PingHeader header =
            new PingHeader(PingHeader.GET_MBRS_REQ)
                .clusterName(cluster_name)
                .initialDiscovery(initial);
        down_prot.down(
            new BytesMessage(address, self).setFlag(Message.Flag.OOB).putHeader(id, header));
      }
    }
  }
}
