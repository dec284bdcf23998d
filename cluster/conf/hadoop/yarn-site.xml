<?xml version="1.0"?>
<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>@HOST@</value></property>
  <property><name>yarn.nodemanager.hostname</name><value>@HOST@</value></property>
  <!-- Each NodeManager gets its ports as system properties; see lib/daemons.sh. -->
  <property><name>yarn.nodemanager.localizer.address</name><value>@HOST@:${node.localizer.port}</value></property>
  <property><name>yarn.nodemanager.address</name><value>@HOST@:${node.rpc.port}</value></property>
  <property><name>yarn.nodemanager.webapp.address</name><value>@HOST@:${node.web.port}</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>

  <!-- The node expands these variables, so a client may be installed anywhere. -->
  <property><name>yarn.application.classpath</name><value>$HADOOP_CONF_DIR,$HADOOP_COMMON_HOME/share/hadoop/common/*</value></property>
  <property><name>yarn.nodemanager.env-whitelist</name><value>JAVA_HOME,HADOOP_HOME,HADOOP_COMMON_HOME,HADOOP_MAPRED_HOME,HADOOP_CONF_DIR,PATH,LANG,TZ</value></property>

  <property><name>yarn.nodemanager.resource.memory-mb</name><value>8192</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>512</value></property>
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>
  <!-- By default a disk that is 90% full takes the node out of service. -->
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>99.5</value></property>

  <property><name>yarn.log-aggregation-enable</name><value>true</value></property>
  <property><name>yarn.log.server.url</name><value>http://@HOST@:19888/jobhistory/logs</value></property>

  <!-- Short intervals, to allocate containers and reconnect to a restarted ResourceManager quickly. -->
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>100</value></property>
  <property><name>yarn.nodemanager.resourcemanager.connect.retry-interval.ms</name><value>250</value></property>
  <property><name>yarn.nodemanager.resourcemanager.connect.max-wait.ms</name><value>86400000</value></property>
  <property><name>yarn.nodemanager.process-kill-wait.ms</name><value>1000</value></property>
</configuration>
