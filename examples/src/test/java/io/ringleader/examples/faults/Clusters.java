package io.ringleader.examples.faults;

import io.ringleader.Guarantee;
import io.ringleader.examples.local.Launcher;
import io.ringleader.examples.local.LocalCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives a test a cluster of {@link ProbedMember}s, and keeps their logs if it fails. */
final class Clusters implements AfterEachCallback {
  private LocalCluster cluster;

  LocalCluster create(int size, Guarantee.Kind guarantee, Duration failureTimeout)
      throws IOException {
    cluster =
        new LocalCluster(
            new Launcher(ProbedMember.class, size, guarantee, failureTimeout, Map.of()));
    return cluster;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (cluster == null) {
      return;
    }
    if (context.getExecutionException().isPresent()) {
      System.err.println("The members' logs are in " + cluster.keepLogs());
    }
    cluster.close();
  }
}
