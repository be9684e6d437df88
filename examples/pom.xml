<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ringleader</groupId>
    <artifactId>ringleader-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>ringleader-examples</artifactId>
  <name>Ringleader examples</name>
  <description>Members and a demo that run as JVMs on localhost.</description>

  <dependencies>
    <dependency>
      <groupId>io.ringleader</groupId>
      <artifactId>ringleader-jgroups-transport</artifactId>
    </dependency>
    <dependency>
      <groupId>io.ringleader</groupId>
      <artifactId>ringleader-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
    </dependency>
  </dependencies>
</project>
