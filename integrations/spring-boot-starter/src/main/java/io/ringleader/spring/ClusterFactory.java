package io.ringleader.spring;

import io.ringleader.Cluster;
import io.ringleader.Guarantee;
import io.ringleader.jgroups.JGroupsCluster;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.sql.DataSource;
import org.jgroups.JChannel;
import org.jgroups.protocols.Discovery;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;

/** Starts the member that the properties describe. */
final class ClusterFactory {
  static final String BEAN_NAME = "ringleaderCluster";

  private final RingleaderProperties properties;
  private final Environment environment;
  private final ConfigurableListableBeanFactory beans;

  ClusterFactory(
      RingleaderProperties properties,
      Environment environment,
      ConfigurableListableBeanFactory beans) {
    this.properties = properties;
    this.environment = environment;
    this.beans = beans;
  }

  Cluster start() {
    UnknownProperties.refuse(environment);
    try {
      JGroupsCluster.Builder builder = JGroupsCluster.builder(clusterName(), guarantee());
      describeMember(builder);
      describeNetwork(builder);
      return builder.start();
    } catch (SetupException e) {
      throw e;
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new SetupException(PropertyNames.reword(String.valueOf(e.getMessage())), e);
    }
  }

  private String clusterName() {
    return text("cluster-name", properties.clusterName())
        .or(() -> text("cluster-name", environment.getProperty("spring.application.name")))
        .orElseThrow(
            () ->
                new SetupException(
                    "ringleader.cluster-name is not set; set it or spring.application.name, to the"
                        + " same name on all members"));
  }

  private Guarantee guarantee() {
    Guarantee.Kind kind = properties.guarantee();
    if (kind == null) {
      throw new SetupException(
          "ringleader.guarantee is not set; choose available (a leader on each side of a"
              + " partition), fenced (a majority of ringleader.voters, and fencing tokens) or"
              + " exclusive (as fenced, and never two leaders at once)");
    }
    return Guarantee.of(kind, text("voters", String.join(",", properties.voters())).orElse(""));
  }

  private void describeMember(JGroupsCluster.Builder builder) {
    text("member-name", properties.memberName()).ifPresent(builder::memberName);
    builder.priority(properties.priority());
    properties
        .attributes()
        .forEach((key, value) -> builder.attribute(key, resolved("attributes." + key, value)));
    builder.failureTimeout(properties.failureTimeout()).drainTimeout(properties.drainTimeout());
    Optional.ofNullable(properties.failback()).ifPresent(builder::failback);
    try {
      text("state-directory", properties.stateDirectory())
          .map(Path::of)
          .ifPresent(builder::stateDirectory);
    } catch (InvalidPathException e) {
      throw new SetupException("ringleader.state-directory is not a path: " + e.getReason(), e);
    }
  }

  private void describeNetwork(JGroupsCluster.Builder builder) {
    text("bind", properties.bind()).ifPresent(builder::bind);
    text("advertise", properties.advertise()).ifPresent(builder::advertise);
    text("seeds", String.join(" ", properties.seeds())).ifPresent(builder::seeds);
    text("dns-discovery", properties.dnsDiscovery()).ifPresent(builder::dnsDiscovery);
    bean("jdbc-discovery", properties.jdbcDiscovery(), DataSource.class)
        .ifPresent(builder::jdbcDiscovery);
    bean("discovery", properties.discovery(), Discovery.class).ifPresent(builder::discovery);
    bean("channel", properties.channel(), JChannel.class).ifPresent(builder::channel);
    text("ssl.bundle", properties.ssl().bundle()).map(this::sslContext).ifPresent(builder::tls);
    if (properties.allowPlaintext()) {
      builder.allowPlaintext();
    }
  }

  private SSLContext sslContext(String name) {
    String subject = "ringleader.ssl.bundle '" + name + "'";
    SslBundle bundle;
    SSLContext context;
    try {
      bundle = beans.getBean(SslBundles.class).getBundle(name);
      context = bundle.createSslContext();
    } catch (RuntimeException e) {
      throw new SetupException(
          subject + " cannot be used (" + e.getMessage() + "); see spring.ssl.bundle.*", e);
    }
    // With no trust store, the JDK's public authorities would decide who may join.
    if (bundle.getStores().getKeyStore() == null || bundle.getStores().getTrustStore() == null) {
      throw new SetupException(
          subject + " lacks a keystore or a truststore; mutual TLS needs both, so add the other");
    }
    return context;
  }

  private <T> Optional<T> bean(String property, @Nullable String value, Class<T> type) {
    return text(property, value)
        .map(
            name -> {
              if (!beans.containsBean(name) || !beans.isTypeMatch(name, type)) {
                throw new SetupException(
                    "ringleader.%s is '%s', but no %s bean has that name; name one of %s"
                        .formatted(
                            property,
                            name,
                            type.getSimpleName(),
                            List.of(beans.getBeanNamesForType(type))));
              }
              T bean = beans.getBean(name, type);
              // So that Spring closes the cluster first.
              beans.registerDependentBean(name, BEAN_NAME);
              return bean;
            });
  }

  /** A blank value counts as not set, which is what {@code ${VARIABLE:}} gives. */
  private static Optional<String> text(String property, @Nullable String value) {
    return Optional.ofNullable(value)
        .map(given -> resolved(property, given).strip())
        .filter(given -> !given.isEmpty());
  }

  /** Boot binds an unknown placeholder as it stands, which would give all members one name. */
  private static String resolved(String property, String value) {
    if (value.contains("${")) {
      throw new SetupException(
          "ringleader.%s is '%s', whose placeholder has no value; define it"
              .formatted(property, value));
    }
    return value;
  }
}
