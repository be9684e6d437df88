package io.ringleader.benchmarks.member;

import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.CuratorWatcher;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.curator.retry.RetryNTimes;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.Watcher.Event.EventType;

/** Curator's LeaderLatch. A member's identity is the name of its node in ZooKeeper. */
final class CuratorContender implements Contender {
  private static final int SEQUENCE_DIGITS = 10;
  private static final Comparator<String> BY_SEQUENCE =
      Comparator.comparing(node -> node.substring(node.length() - SEQUENCE_DIGITS));

  private final String path;
  private final CuratorFramework client;
  private final LeaderLatch latch;
  private volatile int participants;

  CuratorContender(MemberSettings settings) throws Exception {
    path = "/" + settings.cluster();
    client =
        CuratorFrameworkFactory.builder()
            .connectString(MemberSettings.HOST + ":" + settings.serverPort())
            .sessionTimeoutMs((int) settings.timeoutMillis())
            .connectionTimeoutMs((int) settings.timeoutMillis())
            .ensembleTracker(false)
            .retryPolicy(new RetryNTimes(100, 50))
            .build();
    latch = new LeaderLatch(client, path, settings.name());
    latch.addListener(
        new LeaderLatchListener() {
          @Override
          public void isLeader() {
            Reports.leader(System.nanoTime(), ZKPaths.getNodeFromPath(latch.getOurPath()), true);
          }

          @Override
          public void notLeader() {
            Reports.leaderless(System.nanoTime());
          }
        });
    client.start();
    latch.start();
    while (latch.getOurPath() == null) {
      Thread.sleep(5);
    }
    watchParticipants();
  }

  /** The latch tells only the winner, so the others learn who leads from a watch of their own. */
  private void watchParticipants() throws Exception {
    CuratorWatcher again =
        event -> {
          if (event.getType() == EventType.NodeChildrenChanged) {
            watchParticipants();
          }
        };
    client
        .getChildren()
        .usingWatcher(again)
        .inBackground((unused, event) -> follow(System.nanoTime(), event.getChildren()))
        .forPath(path);
  }

  private void follow(long stampNanos, List<String> nodes) {
    String ourPath = latch.getOurPath();
    if (nodes == null || nodes.isEmpty() || ourPath == null) {
      return;
    }
    participants = nodes.size();
    String leader = Collections.min(nodes, BY_SEQUENCE);
    if (!ourPath.endsWith(leader)) {
      Reports.leader(stampNanos, leader, false);
    }
  }

  @Override
  public boolean isLeader() {
    return latch.hasLeadership();
  }

  @Override
  public int knownMembers() {
    return participants;
  }

  @Override
  public void leave() throws IOException {
    latch.close();
    client.close();
  }
}
