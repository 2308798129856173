package io.lakegraph.connectors.hadoop;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * One client for each server and settings. Hadoop's own cache ignores settings, and would give one
 * table another's credentials.
 */
final class Clients {
  private static final String FAILOVER = "dfs.client.failover.proxy.provider.";
  private static final Map<List<Object>, Client> OPEN = new ConcurrentHashMap<>();

  private record Client(FileSystem fileSystem, @Nullable UserGroupInformation kerberosUser) {}

  private Clients() {}

  static boolean isS3(URI server) {
    return "s3a".equals(server.getScheme()) || "s3".equals(server.getScheme());
  }

  static FileSystem get(URI server, HadoopSettings settings) throws IOException {
    String service = server.getScheme() + "://" + server.getAuthority();
    Client client;
    try {
      client =
          OPEN.computeIfAbsent(
              List.of(service, settings),
              key -> connect(server, service, settings.clientConfiguration()));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    UserGroupInformation user = client.kerberosUser();
    if (user != null) {
      user.checkTGTAndReloginFromKeytab();
    }
    return client.fileSystem();
  }

  private static Client connect(URI server, String service, Configuration configuration) {
    UserGroupInformation user = null;
    if (isS3(server)) {
      S3Access.prepare(server, configuration);
    } else {
      user = Kerberos.login(configuration, service);
      if (configuration.get("dfs.ha.namenodes." + server.getAuthority()) != null) {
        configuration.setIfUnset(
            FAILOVER + server.getAuthority(),
            "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider");
      }
    }
    try {
      // A client stays the user who made it, whichever thread calls it.
      PrivilegedExceptionAction<FileSystem> open =
          () -> FileSystem.newInstance(server, configuration);
      return new Client(
          user == null ? FileSystem.newInstance(server, configuration) : user.doAs(open), user);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new InterruptedIOException("interrupted"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
