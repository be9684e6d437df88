package io.ringleader.benchmarks.member;

import java.util.ArrayList;
import java.util.List;
import org.jgroups.Address;
import org.jgroups.JChannel;
import org.jgroups.conf.ClassConfigurator;
import org.jgroups.protocols.raft.ELECTION;
import org.jgroups.protocols.raft.RAFT;
import org.jgroups.protocols.raft.Role;
import org.jgroups.stack.Protocol;

/** jgroups-raft on the tuned stack, with its default log: in a file, and never synced. */
final class JGroupsRaftContender implements Contender {
  private final RAFT raft = new ReportingRaft();
  private final JChannel channel;

  JGroupsRaftContender(MemberSettings settings) throws Exception {
    raft.setId(ClassConfigurator.getProtocolId(RAFT.class));
    raft.raftId(settings.name()).members(settings.names()).logDir(settings.stateDirectory());
    List<Protocol> stack = new ArrayList<>(JGroupsStack.tuned(settings));
    stack.add(new ELECTION());
    stack.add(raft);
    channel = JGroupsStack.channel(settings, stack);
    channel.connect(settings.cluster());
  }

  /**
   * A role listener is not called on a follower that stays one. This method, which calls those
   * listeners, runs on every change of leader.
   */
  private static final class ReportingRaft extends RAFT {
    @Override
    protected RAFT changeRole(Role role) {
      RAFT self = super.changeRole(role);
      long stampNanos = System.nanoTime();
      Address leader = leader();
      if (leader == null) {
        Reports.leaderless(stampNanos);
      } else {
        JGroupsContender.report(stampNanos, leader, local_addr);
      }
      return self;
    }
  }

  @Override
  public boolean isLeader() {
    return raft.isLeader();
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
