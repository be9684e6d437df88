package io.ringleader.jgroups.internal.stack;

import io.ringleader.internal.Names;
import io.ringleader.jgroups.internal.link.Mesh;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.sql.DataSource;
import org.jgroups.Address;
import org.jgroups.View;
import org.jgroups.conf.ClassConfigurator;
import org.jgroups.protocols.JDBC_PING2;
import org.jgroups.protocols.PingData;
import org.jgroups.util.NameCache;
import org.jgroups.util.Responses;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * JDBC_PING2 that uses the database only from its own thread, so that a slow one holds up no view.
 * Each member keeps its own row present, which makes it harmless to delete a doubtful one.
 */
public final class JdbcDiscovery extends JDBC_PING2 {
  private static final Logger logger = LoggerFactory.getLogger(JdbcDiscovery.class);
  private static final String TABLE = "ringleader_members";

  private final Mesh mesh;
  private Set<Address> absentLastTime = Set.of();
  private boolean failing;

  public JdbcDiscovery(DataSource source, Mesh mesh) {
    this.mesh = mesh;
    id = ClassConfigurator.getProtocolId(JDBC_PING2.class);
    dataSource = source;
    register_shutdown_hook = false;
    initialize_sql =
        "CREATE TABLE "
            + TABLE
            + " (address VARCHAR(200) NOT NULL PRIMARY KEY, name VARCHAR(200),"
            + " cluster_name VARCHAR(255) NOT NULL, ip VARCHAR(200) NOT NULL, coord BOOLEAN)";
    insert_single_sql =
        "INSERT INTO " + TABLE + " (address, name, cluster_name, ip, coord) VALUES (?, ?, ?, ?, ?)";
    delete_single_sql = "DELETE FROM " + TABLE + " WHERE address = ?";
    select_all_pingdata_sql =
        "SELECT address, name, ip, coord FROM " + TABLE + " WHERE cluster_name = ?";
    QuietLog.install(this);
  }

  /** JDBC_PING2 only logs its errors, and a member that finds nobody would lead alone. */
  @Override
  protected void createSchema() {
    try {
      readFromDB("");
    } catch (Exception missing) {
      super.createSchema(); // Fails quietly if another member was quicker.
      try {
        readFromDB("");
      } catch (Exception e) {
        throw new IllegalStateException(
            "jdbcDiscovery cannot read the table "
                + TABLE
                + " ("
                + e.getMessage()
                + "); check the DataSource, and create the table or allow its user to",
            e);
      }
    }
  }

  /** A pool may hand out connections that do not commit, and JDBC_PING2 would lose its writes. */
  @Override
  protected Connection getConnection() throws SQLException {
    Connection connection = super.getConnection();
    try {
      connection.setAutoCommit(true);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  protected void handleView(View next, View previous, boolean coordinatorChanged) {}

  @Override
  public void findMembers(List<Address> members, boolean initial, Responses responses) {
    PingData self =
        new PingData(local_addr, true, NameCache.get(local_addr), Addresses.physical(mesh.self()));
    try {
      List<PingData> rows = readFromDB(cluster_name);
      if (!rows.contains(self)) {
        // Reading after writing: of two members that start together, one sees the other.
        writeToDB(self, cluster_name);
        rows = readFromDB(cluster_name);
      }
      rows.forEach(row -> responses.addResponse(row, false));
      deleteStale(rows);
      failing = false;
    } catch (Exception e) {
      if (!failing && !mesh.isClosed()) {
        logger.warn(
            "jdbcDiscovery finds no new members until the database answers: {}",
            Names.printable(e.toString()));
      }
      failing = true;
    }
  }

  /** Clears away crashed members, once each has been dialled in vain. */
  private void deleteStale(List<PingData> rows) throws SQLException {
    Set<Address> absent = new HashSet<>();
    View current = view;
    for (PingData row : rows) {
      if (is_coord && current != null && !current.containsMember(row.getAddress())) {
        if (absentLastTime.contains(row.getAddress())) {
          delete(cluster_name, row.getAddress());
        } else {
          absent.add(row.getAddress());
        }
      }
    }
    absentLastTime = absent;
  }
}
