package io.ringleader.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.ringleader.spi.Store;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Runs the common checks on embedded H2, and those that do not depend on the database. */
class H2Test extends DatabaseChecks {
  @Override
  String url() {
    return "jdbc:h2:mem:" + table + ";DB_CLOSE_DELAY=-1";
  }

  @Override
  String createUser(String name) throws SQLException {
    execute("CREATE USER " + name + " PASSWORD ''");
    return "jdbc:h2:mem:" + table + ";USER=" + name;
  }

  @Test
  void keepsTheContractUnderACollationThatIgnoresCaseAndAccents() throws SQLException {
    execute("SET COLLATION ENGLISH STRENGTH PRIMARY");
    verifyContract(pool(url(), 8));
  }

  @Test
  void noRivalInsertsIntoANewTableBeforeItHasItsKey() throws Exception {
    // A table that is created under its final name loses this race in only some rounds.
    int rounds = 400;
    DataSource pool = pool(url(), RIVALS);
    for (int round = 0; round < rounds; round++) {
      assertThat(insertTogether(pool, "race_" + round)).hasSize(1);
    }

    assertThat(
            query("SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = 'PUBLIC'"))
        .containsExactly(String.valueOf(rounds));
  }

  @Test
  void writesTheDocumentedRow() throws Exception {
    JdbcStore.of(pool(url(), 1)).write("Caf\u00e9 1", "seats", null, "summary\nmore", PATIENT);

    assertThat(
            query(
                "SELECT id, row_layout, cluster_name, record_key, record_value FROM ringleader_records"))
        .containsExactly(
            "608fd6ed0fb3d12c8639205080d0b901cee8547a12aab8833ab59f82c8b486d7",
            "1",
            "Caf%C3%A9 1",
            "seats",
            "summary\nmore");
  }

  @Test
  void reportsATableWithoutItsKey() throws Exception {
    Store store = JdbcStore.of(pool(url(), 1));
    store.write("shop", "seats", null, "first", PATIENT);
    execute("ALTER TABLE ringleader_records DROP PRIMARY KEY");
    store.write("shop", "seats", null, "second", PATIENT);

    assertThatThrownBy(() -> store.read("shop", "seats", PATIENT))
        .hasMessageContaining("make id the primary key");
  }

  @Test
  void usesATableInAnotherSchema() throws Exception {
    execute("CREATE SCHEMA ops");
    create(JdbcStore.of(pool(url(), 1), " ops.leaders "));

    assertThat(query("SELECT record_value FROM ops.leaders")).containsExactly("first");
  }

  @Test
  void refusesATableNameThatIsNoIdentifier() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JdbcStore.of(pool(url(), 1), "x; DROP TABLE y"))
        .withMessageContaining("letters, digits and underscores");
  }

  @Test
  void refusesARowOfALaterLayout() throws Exception {
    Store store = JdbcStore.of(pool(url(), 1), table);
    create(store);
    execute("UPDATE " + table + " SET row_layout = 2");

    assertThatIOException().isThrownBy(() -> read(store)).withMessageContaining("layout 2");
  }

  @Test
  void touchesNothingUntilItIsCalled() throws Exception {
    AtomicInteger borrowed = new AtomicInteger();
    Store store =
        JdbcStore.of(
            dataSource(
                () -> {
                  borrowed.incrementAndGet();
                  return connect();
                }));
    assertThat(store).hasToString("the table ringleader_records");
    assertThat(borrowed).hasValue(0);

    create(store);
    assertThat(borrowed).hasValue(1);
  }

  @Test
  void aHungDataSourceTiesUpFewThreadsAndIsUsedAgainOnceItAnswers() {
    CountDownLatch answering = new CountDownLatch(1);
    AtomicInteger waiting = new AtomicInteger();
    Store store =
        JdbcStore.of(
            dataSource(
                () -> {
                  waiting.incrementAndGet();
                  answering.await();
                  return connect();
                }));

    for (int i = 0; i < Database.MAX_ABANDONED_CALLS; i++) {
      assertThatIOException()
          .isThrownBy(() -> store.read("orders", "seats", IMPATIENT))
          .withMessageContaining("got no connection within 50 ms");
    }
    assertThatIOException()
        .isThrownBy(() -> read(store))
        .withMessageContaining("8 earlier calls still wait");
    await().atMost(PATIENT).untilAtomic(waiting, n -> assertThat(n).isEqualTo(8));

    answering.countDown();
    await().atMost(PATIENT).ignoreExceptions().until(() -> create(store) != null);
  }

  @Test
  void aTimeoutNamesWhyConnectingLastFailed() {
    AtomicBoolean first = new AtomicBoolean(true);
    CountDownLatch ended = new CountDownLatch(1);
    Store store =
        JdbcStore.of(
            dataSource(
                () -> {
                  if (!first.getAndSet(false)) {
                    ended.await();
                  }
                  throw new SQLException("no connection", new SQLException("wrong\npassword"));
                }));

    assertThatIOException()
        .isThrownBy(() -> read(store))
        .withMessageEndingWith("no connection: wrong password");
    assertThatIOException()
        .isThrownBy(() -> store.read("orders", "seats", IMPATIENT))
        .withMessageContainingAll("within 50 ms", "wrong password");
    ended.countDown();
  }
}
