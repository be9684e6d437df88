package io.ringleader.examples.fencing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import org.h2.tools.Server;

/** An H2 database in this JVM's memory, which the child JVMs reach over loopback. */
final class Database implements AutoCloseable {
  private static final String URL_VARIABLE = "FENCING_URL";
  private static final String PASSWORD_VARIABLE = "FENCING_PASSWORD";
  private static final String USER = "payer";
  private static final String NAME = "mem:bank";

  private final String password = UUID.randomUUID().toString();
  private final Connection connection;
  private final Server server;

  Database() throws SQLException {
    // H2 reads this once, and without it listens on every interface.
    System.setProperty("h2.bindAddress", "127.0.0.1");
    connection = DriverManager.getConnection("jdbc:h2:" + NAME, USER, password);
    server = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start();
  }

  /** Connects a child JVM that was started with {@link #environment()}. */
  static Connection connectToParent() throws SQLException {
    return DriverManager.getConnection(
        System.getenv(URL_VARIABLE), USER, System.getenv(PASSWORD_VARIABLE));
  }

  Connection connection() {
    return connection;
  }

  /** Unlike a command line, the environment keeps the password from the machine's other users. */
  Map<String, String> environment() {
    String url = "jdbc:h2:tcp://127.0.0.1:" + server.getPort() + "/" + NAME;
    return Map.of(URL_VARIABLE, url, PASSWORD_VARIABLE, password);
  }

  @Override
  public void close() throws SQLException {
    server.stop();
    connection.close();
  }
}
