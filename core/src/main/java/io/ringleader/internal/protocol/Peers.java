package io.ringleader.internal.protocol;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Short lists of peers, compared by incarnation because cards change. */
final class Peers {
  private Peers() {}

  static boolean contain(List<Peer> peers, long incarnation) {
    for (Peer peer : peers) {
      if (peer.incarnation() == incarnation) {
        return true;
      }
    }
    return false;
  }

  static void addIfAbsent(List<Peer> peers, @Nullable Peer peer) {
    if (peer != null && !contain(peers, peer.incarnation())) {
      peers.add(peer);
    }
  }
}
