package io.ringleader.internal.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses whom to pass news to: the ring successor for coverage, and three others for speed. */
final class Gossip {
  private static final int FAN_OUT = 4;
  private static final int DRAWS = 32;

  private final Context context;
  private final Membership membership;
  private final Succession succession;

  Gossip(Context context, Membership membership, Succession succession) {
    this.context = context;
    this.membership = membership;
    this.succession = succession;
  }

  void spread(Message news, long origin, long presumedDead) {
    for (Peer peer : targets(origin, presumedDead)) {
      context.send(peer, news);
    }
  }

  /** Neither the member that the news is about nor one presumed dead is worth a message. */
  List<Peer> targets(long origin, long presumedDead) {
    List<Peer> targets = new ArrayList<>(FAN_OUT);
    addIfUseful(targets, succession.successor(presumedDead), origin, presumedDead);
    List<Peer> everyone = membership.roster().peers();
    boolean allFit = everyone.size() <= FAN_OUT + 1;
    for (int i = 0; i < (allFit ? everyone.size() : DRAWS) && targets.size() < FAN_OUT; i++) {
      Peer peer = everyone.get(allFit ? i : context.random.nextInt(everyone.size()));
      addIfUseful(targets, peer, origin, presumedDead);
    }
    return targets;
  }

  private void addIfUseful(
      List<Peer> targets, @Nullable Peer peer, long origin, long presumedDead) {
    if (peer != null
        && peer.incarnation() != context.incarnation()
        && peer.incarnation() != origin
        && peer.incarnation() != presumedDead
        && membership.isResponsive(peer)) {
      Peers.addIfAbsent(targets, peer);
    }
  }
}
