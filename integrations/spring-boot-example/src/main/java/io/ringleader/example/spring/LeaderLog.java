package io.ringleader.example.spring;

import io.ringleader.LeaderChange;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

@Component
class LeaderLog {
  private static final Logger log = LoggerFactory.getLogger(LeaderLog.class);

  @EventListener
  void onLeaderChanged(LeaderChange change) {
    change.current().ifPresent(leader -> log.info("Orders now go to {}", leader.member()));
  }
}
