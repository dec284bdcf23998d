<?xml version="1.0"?>
<configuration>
  <!-- A separate nameservice. Its other NameNode never runs, and nothing makes this one active. -->
  <property><name>fs.defaultFS</name><value>hdfs://spare</value></property>
  <property><name>dfs.nameservices</name><value>spare</value></property>
  <property><name>dfs.ha.namenodes.spare</name><value>standby,absent</value></property>
  <property><name>dfs.ha.namenode.id</name><value>standby</value></property>
  <property><name>dfs.namenode.rpc-address.spare.standby</name><value>@HOST@:8021</value></property>
  <property><name>dfs.namenode.http-address.spare.standby</name><value>@HOST@:9871</value></property>
  <property><name>dfs.namenode.rpc-address.spare.absent</name><value>@HOST@:8022</value></property>
  <property><name>dfs.namenode.http-address.spare.absent</name><value>@HOST@:9872</value></property>
  <property><name>dfs.namenode.shared.edits.dir</name><value>file://${hadoop.tmp.dir}/shared-edits</value></property>

  <!-- Never call the other NameNode. -->
  <property><name>dfs.ha.log-roll.period</name><value>-1</value></property>
  <property><name>dfs.ha.standby.checkpoints</name><value>false</value></property>
</configuration>
