package io.ringleader.jgroups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest extends NetworkTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        ":7800",
        "host:65536",
        "host:x",
        "tcp://host:1",
        "[::1",
        "1.2.3.256",
        "h[7800]"
      })
  void aMalformedAddressNamesSettingValueAndCure(String address) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder().bind(address))
        .withMessageContainingAll("bind '" + address + "'", "write host:port");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder().seeds(address))
        .withMessageContainingAll("seeds", address, "host:port");
  }

  @Test
  void anAddressCannotForgeALogLine() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder().advertise("a\nb"))
        .withMessageContaining("advertise 'a\\u000ab'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1:0", "0.0.0.0:7800", "[::]:7800"})
  void othersCannotDialAWildcard(String address) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder().advertise(address))
        .withMessageContainingAll("advertise", address, "cannot be dialled");
  }

  @Test
  void takesAddressesAsPeopleTypeThem() {
    Node seed = node(Ports.free());
    String seeds = " " + Ports.loopback(Ports.free()) + " , " + Ports.loopback(seed.port) + ",";

    Node member = node(builder().bind(" 127.0.0.1:0 ").seeds(seeds, ""), 0);

    eventually(() -> assertThat(Node.ports(member.discovered)).containsExactly(seed.port));
  }

  @Test
  void settingsThatPointAtOtherHostsNeedBind() {
    for (JGroupsCluster.Builder builder :
        List.of(
            builder().seeds("peer.test"),
            builder().dnsDiscovery("pods.test"),
            builder().advertise("192.0.2.1").allowPlaintext())) {
      assertThatIllegalStateException()
          .isThrownBy(builder::start)
          .withMessageContainingAll("bind is not set", "127.0.0.1");
    }
  }

  @Test
  void anUninitializedContextIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder().tls(SSLContext.getInstance("TLS")))
        .withMessageContainingAll("tls", "init()");
  }
}
