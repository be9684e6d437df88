package io.ringleader.examples.docs;

import io.ringleader.Cluster;
import io.ringleader.Guarantee;
import io.ringleader.jgroups.JGroupsCluster;
import java.time.Duration;

/** The code of docs/many-elections.md, which is compiled and never run. */
final class ManyElections {
  private ManyElections() {}

  static void campaignForEveryShard() {
    Cluster cluster =
        JGroupsCluster.builder("orders", Guarantee.available())
            .failback(Duration.ofSeconds(30))
            .start();
    for (int shard = 0; shard < 1000; shard++) {
      cluster.election("shard-" + shard).campaign();
    }
  }
}
