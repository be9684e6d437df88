package io.ringleader.internal.runtime;

import io.ringleader.Cluster;
import io.ringleader.internal.Settings;
import io.ringleader.spi.Transport;

/** Runs a member on real threads and clocks. */
public final class ThreadedHost {
  private ThreadedHost() {}

  @SuppressWarnings("DoNotCallSuggester")
  public static Cluster start(Settings settings, Transport<?> transport) {
    throw new UnsupportedOperationException("the runtime is not written yet");
  }
}
