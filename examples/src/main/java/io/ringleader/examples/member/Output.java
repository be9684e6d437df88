package io.ringleader.examples.member;

import io.ringleader.examples.cli.Commands;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;

/** Prints with the time of day, so that several terminals can be compared. */
final class Output {
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSS");

  private Output() {}

  static void say(String line) {
    String now = TIME.format(LocalTime.now(ZoneId.systemDefault()));
    System.out.println(now + " " + Commands.printable(line));
  }
}
