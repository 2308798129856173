package io.lakegraph.connectors.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.kerby.kerberos.kerb.client.KrbClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A secured HDFS and its key distribution centre, which the test starts on loopback. */
class KerberosTest {
  @TempDir static Path folder;
  private static MiniKdc kdc;
  private static MiniDFSCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    Properties settings = MiniKdc.createConf();
    settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    kdc = new MiniKdc(settings, Files.createDirectory(folder.resolve("kdc")).toFile());
    kdc.start();
    kdc.createPrincipal(keytab("hdfs").toFile(), "hdfs/localhost");
    kdc.createPrincipal(keytab("writer").toFile(), "writer");
    kdc.createPrincipal("reader", "password");

    Configuration configuration = new Configuration();
    configuration.set("hadoop.security.authentication", "kerberos");
    for (String server : List.of("dfs.namenode", "dfs.datanode")) {
      configuration.set(server + ".kerberos.principal", "hdfs/localhost@" + kdc.getRealm());
      configuration.set(server + ".keytab.file", keytab("hdfs").toString());
    }
    configuration.set("dfs.block.access.token.enable", "true");
    configuration.set("dfs.data.transfer.protection", "privacy");
    configuration.set("ignore.secure.ports.for.testing", "true");
    configuration.set("dfs.namenode.file.close.num-committed-allowed", "1");
    UserGroupInformation.setConfiguration(configuration);
    cluster = new MiniDFSCluster.Builder(configuration, folder.resolve("cluster").toFile()).build();
    cluster.getFileSystem().setPermission(hdfs("/"), new FsPermission((short) 0777));
  }

  /** Hadoop keeps its login in static fields, which later tests share. */
  @AfterAll
  static void stop() {
    try {
      if (cluster != null) {
        cluster.shutdown();
      }
      kdc.stop();
    } finally {
      UserGroupInformation.reset();
      UserGroupInformation.setConfiguration(new Configuration());
    }
  }

  private static Path keytab(String user) {
    return folder.resolve(user + ".keytab");
  }

  private static org.apache.hadoop.fs.Path hdfs(String path) {
    return new org.apache.hadoop.fs.Path(path);
  }

  private static RemoteSession people(String options) throws IOException {
    return new RemoteSession(
            folder,
            options
                + ", `geaflow.file.persistent.config.json` = '{\"dfs.data.transfer.protection\": \"privacy\"}'")
        .table("t", "hudi", "hdfs://127.0.0.1:" + cluster.getNameNodePort() + "/people");
  }

  private static String withKeytab(String principal, Path keytab) {
    return "kerberos.principal = '%s', kerberos.keytab = '%s'".formatted(principal, keytab);
  }

  private static Path ticketCacheOfReader() throws Exception {
    KrbClient kinit = new KrbClient(kdc.getKrb5conf().getParentFile());
    kinit.setKdcHost("127.0.0.1");
    kinit.setAllowUdp(false);
    kinit.setKdcTcpPort(kdc.getPort());
    kinit.init();
    Path cache = folder.resolve("tickets");
    kinit.storeTicket(kinit.requestTgt("reader@" + kdc.getRealm(), "password"), cache.toFile());
    return cache;
  }

  @Test
  void eachTableIsUsedAsItsOwnPrincipal() throws Exception {
    try (RemoteSession writer = people(withKeytab("writer", keytab("writer")));
        RemoteSession reader = people("kerberos.ticket.cache = '" + ticketCacheOfReader() + "'")) {
      writer.rows("INSERT INTO t VALUES (1, 10, 'a'), (2, 20, 'b')");
      assertThat(cluster.getFileSystem().globStatus(hdfs("/people/*/*.parquet")))
          .extracting(FileStatus::getOwner)
          .containsExactly("writer", "writer");
      assertThat(reader.rows("SELECT * FROM t")).containsExactly("1|10|a", "2|20|b");

      cluster
          .getFileSystem()
          .setPermission(hdfs("/people/.hoodie"), new FsPermission((short) 0700));
      assertThatThrownBy(() -> reader.rows("SELECT * FROM t"))
          .hasMessageContaining("Permission denied: user=reader");
      assertThat(writer.rows("SELECT count(*) FROM t")).containsExactly("2");
    }
  }

  @Test
  void aFailedLoginNamesTheServiceAndTheMeans() {
    String service = "cannot log in to Kerberos for hdfs://127.0.0.1:" + cluster.getNameNodePort();
    assertFails(withKeytab("reader", keytab("writer")), service + " with the keytab");
    assertFails(withKeytab("writer", keytab("missing")), service + " with the keytab");
    assertFails(
        "kerberos.ticket.cache = '" + folder.resolve("none") + "'",
        service + " with the ticket cache");
    assertFails(
        "kerberos.principal = 'writer'", "only one of kerberos.principal and kerberos.keytab");
  }

  private static void assertFails(String options, String message) {
    assertThatThrownBy(
            () -> {
              try (RemoteSession session = people(options)) {
                session.rows("SELECT * FROM t");
              }
            })
        .hasMessageContaining(message);
  }
}
