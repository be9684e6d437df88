package io.ringleader.spring;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/** Ends the callbacks in a closing context's last phase, so that none reaches a destroyed bean. */
final class Unsubscriber implements SmartLifecycle {
  private final ConfigurableApplicationContext context;
  private final Elections elections;

  Unsubscriber(ConfigurableApplicationContext context, Elections elections) {
    this.context = context;
    this.elections = elections;
  }

  @Override
  public void start() {}

  @Override
  public void stop() {
    if (context.isClosed()) {
      elections.destroy();
    }
  }

  /** Always, so that a context that was stopped earlier calls {@link #stop} again as it closes. */
  @Override
  public boolean isRunning() {
    return true;
  }

  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }
}
