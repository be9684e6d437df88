package io.ringleader.jgroups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class JdbcDiscoveryTest extends NetworkTest {
  private static final String POSTGRES_URL = "ringleader.test.postgresUrl";

  private final String h2 = "jdbc:h2:mem:" + clusterName + ";DB_CLOSE_DELAY=-1";

  private static DataSource source(Callable<Connection> connect) {
    return Reflection.newProxy(DataSource.class, (proxy, method, arguments) -> connect.call());
  }

  private Node member(DataSource source) {
    int port = Ports.free();
    return node(builder().bind(Ports.loopback(port)).jdbcDiscovery(source), port);
  }

  @Test
  void findsMembersThroughH2() throws Exception {
    findsMembersAndKeepsTheTableClean(h2);
  }

  @Test
  @EnabledIfSystemProperty(named = POSTGRES_URL, matches = ".+")
  void findsMembersThroughPostgres() throws Exception {
    findsMembersAndKeepsTheTableClean(System.getProperty(POSTGRES_URL));
  }

  private void findsMembersAndKeepsTheTableClean(String url) throws Exception {
    DataSource withoutAutoCommit =
        source(
            () -> {
              Connection connection = DriverManager.getConnection(url);
              connection.setAutoCommit(false);
              return connection;
            });
    Node a = member(withoutAutoCommit);
    addCrashedCoordinator(url);
    Node b = member(withoutAutoCommit);
    awaitView(a, b);
    eventually(
        () ->
            assertThat(rows(url))
                .containsExactlyInAnyOrder(Ports.loopback(a.port), Ports.loopback(b.port)));

    closeAll();
    assertThat(rows(url)).isEmpty();
    assertThat(log()).isEmpty();
  }

  @Test
  void aDatabaseThatHangsHoldsUpNoView() throws Exception {
    AtomicBoolean hanging = new AtomicBoolean();
    CountDownLatch recovered = new CountDownLatch(1);
    DataSource source =
        source(
            () -> {
              if (hanging.get()) {
                recovered.await();
              }
              return DriverManager.getConnection(h2);
            });
    try {
      Node a = member(source);
      Node b = member(source);
      awaitLinks(a, b);
      hanging.set(true);

      awaitView(a, b, node(Ports.free(), a.port));
    } finally {
      recovered.countDown();
    }
  }

  @Test
  void anUnusableDatabaseFailsTheStart() {
    int port = Ports.free();
    JGroupsCluster.Builder builder =
        builder(port)
            .jdbcDiscovery(source(() -> DriverManager.getConnection(h2 + ";IFEXISTS=TRUE")));

    assertThatThrownBy(() -> node(builder, port))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("jdbcDiscovery", "not found", "check the DataSource");
    assertThat(Ports.isFree(port)).isTrue();
    assertThat(threads()).isEmpty();
  }

  private void addCrashedCoordinator(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO ringleader_members VALUES (?, 'crashed', ?, ?, TRUE)")) {
      insert.setString(1, "uuid://" + UUID.randomUUID());
      insert.setString(2, clusterName);
      insert.setString(3, Ports.loopback(Ports.free()));
      insert.executeUpdate();
    }
  }

  private List<String> rows(String url) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement select =
            connection.prepareStatement(
                "SELECT ip FROM ringleader_members WHERE cluster_name = ?")) {
      select.setString(1, clusterName);
      List<String> addresses = new ArrayList<>();
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          addresses.add(rows.getString(1));
        }
      }
      return addresses;
    }
  }
}
