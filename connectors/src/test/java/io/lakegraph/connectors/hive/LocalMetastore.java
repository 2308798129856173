package io.lakegraph.connectors.hive;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.thrift.TException;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's standalone metastore on Derby. Its own launcher would listen on every interface. */
final class LocalMetastore implements AutoCloseable {
  private final IHMSHandler handler;
  private final TServerSocket socket;
  private final TServer server;

  LocalMetastore(Path folder) throws TException {
    System.setProperty("derby.stream.error.file", folder.resolve("derby.log").toString());
    Configuration settings = MetastoreConf.newMetastoreConf();
    Map.of(
            "javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true",
            "datanucleus.schema.autoCreateAll", "true",
            "metastore.schema.verification", "false",
            "metastore.try.direct.sql", "false",
            "metastore.warehouse.dir", "file:" + folder.resolve("managed"),
            "metastore.expression.proxy",
                "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
            "metastore.task.threads.always",
                "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
            "fs.defaultFS", "file:///")
        .forEach(settings::set);
    handler = new HiveMetaStore.HMSHandler("test", settings);
    socket = new TServerSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(socket)
                .minWorkerThreads(1)
                .processor(new ThriftHiveMetastore.Processor<>(handler)));
    Thread thread = new Thread(server::serve, "metastore");
    thread.setDaemon(true);
    thread.start();
  }

  IHMSHandler handler() {
    return handler;
  }

  String uri() {
    return "thrift://127.0.0.1:" + socket.getServerSocket().getLocalPort();
  }

  @Override
  public void close() {
    server.stop();
  }
}
