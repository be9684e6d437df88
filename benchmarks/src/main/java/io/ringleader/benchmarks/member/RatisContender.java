package io.ringleader.benchmarks.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.grpc.GrpcConfigKeys;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.DivisionInfo;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.statemachine.impl.BaseStateMachine;

/** Apache Ratis over gRPC, on its defaults: an election timeout of 150 to 300 ms. */
final class RatisContender implements Contender {
  private final int size;
  private final RaftServer server;
  private final DivisionInfo division;

  RatisContender(MemberSettings settings) throws IOException {
    size = settings.size();
    List<RaftPeer> peers = new ArrayList<>();
    for (int member = 0; member < size; member++) {
      peers.add(
          RaftPeer.newBuilder()
              .setId(MemberSettings.nameOf(member))
              .setAddress(settings.addressOf(member))
              .build());
    }
    RaftGroupId group =
        RaftGroupId.valueOf(UUID.nameUUIDFromBytes(settings.cluster().getBytes(UTF_8)));
    RaftProperties properties = new RaftProperties();
    GrpcConfigKeys.Server.setHost(properties, MemberSettings.HOST);
    GrpcConfigKeys.Server.setPort(properties, settings.port());
    RaftServerConfigKeys.setStorageDir(properties, List.of(new File(settings.stateDirectory())));
    server =
        RaftServer.newBuilder()
            .setServerId(RaftPeerId.valueOf(settings.name()))
            .setGroup(RaftGroup.valueOf(group, peers))
            .setProperties(properties)
            .setStateMachine(new ReportingStateMachine())
            .build();
    server.start();
    division = server.getDivision(group).getInfo();
  }

  /** Ratis calls this before the new leader is ready to serve, which is in its favour. */
  private static final class ReportingStateMachine extends BaseStateMachine {
    @Override
    public void notifyLeaderChanged(RaftGroupMemberId self, RaftPeerId leader) {
      long stampNanos = System.nanoTime();
      if (leader == null) {
        Reports.leaderless(stampNanos);
      } else {
        Reports.leader(stampNanos, leader.toString(), leader.equals(self.getPeerId()));
      }
    }
  }

  @Override
  public boolean isLeader() {
    return division.isLeader() && division.isAlive();
  }

  @Override
  public int knownMembers() {
    return size;
  }

  @Override
  public void leave() throws IOException {
    server.close();
  }
}
