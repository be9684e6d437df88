package io.ringleader.benchmarks.member;

import java.util.List;
import org.jgroups.Address;
import org.jgroups.JChannel;
import org.jgroups.Receiver;
import org.jgroups.View;
import org.jgroups.stack.Protocol;

/** The coordinator of a JGroups view, taken for the leader. */
final class JGroupsContender implements Contender {
  private final JChannel channel;

  JGroupsContender(MemberSettings settings, List<Protocol> stack) throws Exception {
    channel = JGroupsStack.channel(settings, stack);
    channel.setReceiver(
        new Receiver() {
          @Override
          public void viewAccepted(View view) {
            report(System.nanoTime(), view.getCoord(), channel.getAddress());
          }
        });
    channel.connect(settings.cluster());
  }

  /** Names a leader by its address's hash, since its logical name may not have arrived yet. */
  static void report(long stampNanos, Address leader, Address self) {
    Reports.leader(stampNanos, Integer.toHexString(leader.hashCode()), leader.equals(self));
  }

  @Override
  public boolean isLeader() {
    View view = channel.getView();
    return view != null && view.getCoord().equals(channel.getAddress());
  }

  @Override
  public int knownMembers() {
    return channel.getView().size();
  }

  @Override
  public void leave() {
    channel.close();
  }
}
