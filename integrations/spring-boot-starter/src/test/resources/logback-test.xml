<configuration>
  <!-- Many tests fail start-up on purpose. Those that read the log add an appender of their own. -->
  <root level="WARN"/>
</configuration>
