package io.ringleader.examples.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AccountTest {
  private Connection connection;
  private Account account;

  @BeforeEach
  void open() throws SQLException {
    connection = DriverManager.getConnection("jdbc:h2:mem:");
    account = new Account(connection);
    account.create(1000);
  }

  @AfterEach
  void close() throws SQLException {
    connection.close();
  }

  @Test
  void oneTermPaysManyTimes() throws SQLException {
    assertThat(account.pay(100, 7)).isTrue();
    assertThat(account.pay(100, 7)).isTrue();

    assertThat(account.read()).isEqualTo(new Account.Row(800, 7));
  }

  @Test
  void claimShutsOutEarlierTermsBeforeAnyPayment() throws SQLException {
    assertThat(account.claim(8)).isTrue();

    assertThat(account.pay(100, 7)).isFalse();
    assertThat(account.claim(7)).isFalse();
    assertThat(account.read()).isEqualTo(new Account.Row(1000, 8));
  }
}
