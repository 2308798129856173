package io.lakegraph.connectors.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A name service of two namenodes, which the test starts on loopback. */
class FailoverTest {
  @TempDir Path folder;

  @Test
  void readsAndWritesFollowTheActiveNamenode() throws IOException {
    Configuration configuration = new Configuration();
    configuration.set("dfs.namenode.file.close.num-committed-allowed", "1");
    try (MiniDFSCluster cluster =
            new MiniDFSCluster.Builder(configuration, folder.resolve("cluster").toFile())
                .nnTopology(MiniDFSNNTopology.simpleHATopology())
                .build();
        RemoteSession session = new RemoteSession(folder, options(cluster))) {
      cluster.transitionToActive(0);
      session.table("t", "hudi", "hdfs://lake/people").table("f", "parquet", "/copy");
      session.rows("INSERT INTO t VALUES (1, 10, 'a'), (2, 20, 'a')");

      cluster.shutdownNameNode(0);
      assertThatThrownBy(() -> session.rows("SELECT * FROM t"))
          .hasMessageMatching("(?s).*hdfs://lake (has no active namenode|cannot be reached).*");

      cluster.transitionToActive(1);
      session.rows("INSERT INTO t VALUES (2, 21, 'a'); INSERT INTO f SELECT * FROM t");
      assertThat(session.rows("SELECT * FROM f")).containsExactly("1|10|a", "2|21|a");

      cluster.shutdownDataNodes();
      assertThatThrownBy(() -> session.rows("SELECT * FROM f"))
          .hasMessageContaining("cannot read hdfs://lake/copy/city=a/part-");
    }
  }

  private static String options(MiniDFSCluster cluster) {
    return """
        `geaflow.file.persistent.config.json` = '{
          "fs.defaultFS": "lake", "dfs.nameservices": "lake", "dfs.ha.namenodes.lake": "a,b",
          "dfs.namenode.rpc-address.lake.a": "127.0.0.1:%d",
          "dfs.namenode.rpc-address.lake.b": "127.0.0.1:%d",
          "dfs.client.failover.sleep.base.millis": 10, "dfs.client.retry.window.base": 10}'
        """
        .formatted(cluster.getNameNodePort(0), cluster.getNameNodePort(1));
  }
}
