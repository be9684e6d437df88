package io.ringleader.examples.fencing;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A bank account whose row remembers the highest term that has written to it, and takes no write
 * from a lower one.
 *
 * <p>Check and write are one auto-committed statement. Nothing can come between them, and a leader
 * that freezes holds no lock against its successor.
 */
final class Account {
  private final Connection connection;

  Account(Connection connection) {
    this.connection = connection;
  }

  void create(long balance) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE account (balance BIGINT NOT NULL, term BIGINT NOT NULL)");
    }
    update("INSERT INTO account (balance, term) VALUES (?, 0)", balance);
  }

  /** Shuts out earlier leaders. A new leader does this first, before it reads anything. */
  boolean claim(long term) throws SQLException {
    return update("UPDATE account SET term = ? WHERE term <= ?", term, term);
  }

  /** Returns false, and pays nothing, if a later leader has been here. */
  boolean pay(long amount, long term) throws SQLException {
    return update(
        "UPDATE account SET balance = balance - ?, term = ? WHERE term <= ?", amount, term, term);
  }

  Row read() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT balance, term FROM account")) {
      row.next();
      return new Row(row.getLong("balance"), row.getLong("term"));
    }
  }

  private boolean update(String sql, long... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setLong(i + 1, parameters[i]);
      }
      return statement.executeUpdate() == 1;
    }
  }

  record Row(long balance, long term) {}
}
