/** Runs Ringleader over JGroups. */
module io.ringleader.jgroups {
  requires transitive io.ringleader;
  requires transitive java.sql;
  requires transitive org.jgroups;
  requires com.google.common;
  requires org.slf4j;

  // JGroups is an automatic module and cannot ask for these itself.
  requires java.management;
  requires java.naming;

  exports io.ringleader.jgroups;
}
