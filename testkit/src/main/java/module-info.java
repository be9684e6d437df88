/** Runs a Ringleader cluster in virtual time, for testing listeners and tasks. */
module io.ringleader.testkit {
  requires transitive io.ringleader;
  requires com.google.common;
  requires java.management;

  exports io.ringleader.testkit;
}
