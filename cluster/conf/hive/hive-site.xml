<?xml version="1.0"?>
<configuration>
  <property><name>hive.server2.thrift.bind.host</name><value>@HOST@</value></property>
  <property><name>hive.server2.webui.port</name><value>-1</value></property>
  <property><name>hive.server2.max.start.attempts</name><value>1</value></property>
  <!-- Read files as the user hive, whoever sent the query. -->
  <property><name>hive.server2.enable.doAs</name><value>false</value></property>

  <!-- The metastore is embedded, on Derby, and creates its schema on first use. -->
  <property><name>javax.jdo.option.ConnectionURL</name><value>jdbc:derby:@DIR@/state/hiveserver2/metastore;create=true</value></property>
  <property><name>datanucleus.schema.autoCreateAll</name><value>true</value></property>
  <property><name>hive.metastore.schema.verification</name><value>false</value></property>
  <property><name>hive.metastore.warehouse.dir</name><value>/user/hive/warehouse</value></property>

  <!-- Background services that a development cluster does not need. -->
  <property><name>hive.metastore.event.db.notification.api.auth</name><value>false</value></property>
  <property><name>hive.notification.event.poll.interval</name><value>-1</value></property>
  <property><name>hive.scheduled.queries.executor.enabled</name><value>false</value></property>
  <property><name>hive.server2.materializedviews.registry.impl</name><value>DUMMY</value></property>
  <property><name>hive.server2.tez.initialize.default.sessions</name><value>false</value></property>

  <!-- Queries run on Tez inside HiveServer2, not on YARN. -->
  <property><name>hive.execution.engine</name><value>tez</value></property>
  <property><name>tez.local.mode</name><value>true</value></property>
  <property><name>tez.local.mode.without.network</name><value>true</value></property>
  <property><name>tez.ignore.lib.uris</name><value>true</value></property>
  <property><name>tez.runtime.optimize.local.fetch</name><value>true</value></property>
</configuration>
