package io.ringleader.spring.elsewhere;

import io.ringleader.spring.LeaderOnly;

/** Has a method that a subclass in another package cannot override. */
public class HiddenJob {
  @LeaderOnly
  void run() {}
}
