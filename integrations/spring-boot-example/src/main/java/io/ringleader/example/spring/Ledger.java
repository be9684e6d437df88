package io.ringleader.example.spring;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Stands for a shared store. A real one would refuse a token lower than the highest it has seen.
 */
@Component
class Ledger {
  private static final Logger log = LoggerFactory.getLogger(Ledger.class);

  void settle(long fencingToken) {
    log.info("Settling with the fencing token {}", fencingToken);
  }
}
