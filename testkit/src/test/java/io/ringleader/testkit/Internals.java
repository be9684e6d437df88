package io.ringleader.testkit;

import io.ringleader.testkit.internal.Simulator;

/** Gives Ringleader's own tests the faults that the public kit does not offer. */
public final class Internals {
  private Internals() {}

  public static Simulator simulator(Simulation simulation) {
    return simulation.deployment().simulator();
  }
}
