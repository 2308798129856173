package io.lakegraph.connectors.hadoop;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** A location on HDFS, or on another file system that Hadoop has a client for. */
record HadoopLocation(FileSystem fileSystem, Path path) implements Location {
  /** Hadoop's own cache ignores settings, and would give one table another's credentials. */
  private static final Map<List<Object>, FileSystem> CLIENTS = new ConcurrentHashMap<>();

  static Location connect(String text, HadoopSettings settings) {
    Configuration configuration = settings.configuration();
    Path path = new Path(text);
    URI server =
        path.toUri().getScheme() == null ? FileSystem.getDefaultUri(configuration) : path.toUri();
    FileSystem client =
        CLIENTS.computeIfAbsent(
            List.of(server.getScheme() + "://" + server.getAuthority(), settings),
            key -> newClient(server, configuration, text));
    return new HadoopLocation(client, client.makeQualified(path));
  }

  private static FileSystem newClient(URI server, Configuration configuration, String path) {
    try {
      return FileSystem.newInstance(server, configuration);
    } catch (IOException | RuntimeException e) {
      throw failure(server, "open " + path, e);
    }
  }

  private static LakegraphException failure(URI server, String action, Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      boolean unknownHost = cause instanceof UnknownHostException;
      if (unknownHost
          || cause instanceof SocketException
          || cause instanceof SocketTimeoutException) {
        return new LakegraphException(
                ErrorCode.IO_ERROR,
                "cannot "
                    + action
                    + ": "
                    + server.getScheme()
                    + "://"
                    + server.getAuthority()
                    + (unknownHost ? " is an unknown host" : " cannot be reached"),
                "Check that the server runs, and its address in the path, in fs.defaultFS of "
                    + HadoopSettings.JSON_OPTION
                    + " or in HADOOP_CONF_DIR.")
            .causedBy(failure);
      }
    }
    // A server's error carries its stack trace after the first line.
    String firstLine = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    return new LakegraphException(ErrorCode.IO_ERROR, "cannot " + action + " (" + firstLine + ")")
        .causedBy(failure);
  }

  @Override
  public LakegraphException failure(String verb, Exception cause) {
    return failure(fileSystem.getUri(), verb + " " + this, cause);
  }

  @Override
  public String name() {
    return path.getName();
  }

  @Override
  public Location child(String relativePath) {
    // Given in parts, a name with a colon is not taken for a scheme.
    return relativePath.isEmpty()
        ? this
        : new HadoopLocation(fileSystem, new Path(path, new Path(null, null, "./" + relativePath)));
  }

  @Override
  public java.nio.file.@Nullable Path localPath() {
    return null;
  }

  @Override
  public String qualified() {
    return path.toString();
  }

  @Override
  public @Nullable Status status() throws IOException {
    try {
      return statusOf(fileSystem.getFileStatus(path));
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  private Status statusOf(FileStatus found) {
    Location location = new HadoopLocation(fileSystem, found.getPath());
    return new Status(location, found.isDirectory(), found.getLen(), found.getModificationTime());
  }

  @Override
  public List<Status> list() throws IOException {
    return Arrays.stream(fileSystem.listStatus(path))
        .map(this::statusOf)
        .sorted(Comparator.comparing(status -> status.location().name()))
        .toList();
  }

  @Override
  public RandomInput open() throws IOException {
    FSDataInputStream input = fileSystem.open(path);
    return new RandomInput() {
      @Override
      public void readFully(long position, byte[] target, int length) throws IOException {
        input.readFully(position, target, 0, length);
      }

      @Override
      public void close() throws IOException {
        input.close();
      }
    };
  }

  @Override
  public InputStream stream() throws IOException {
    return fileSystem.open(path);
  }

  @Override
  public OutputStream create() throws IOException {
    return fileSystem.create(path, true);
  }

  @Override
  public void createFolders() throws IOException {
    if (!fileSystem.mkdirs(path)) {
      throw new IOException("the folder was not created");
    }
  }

  @Override
  public void moveTo(Location target) throws IOException {
    if (!fileSystem.rename(path, ((HadoopLocation) target).path)) {
      throw new IOException("the move to " + target + " was refused");
    }
  }

  @Override
  public void delete() throws IOException {
    if (!fileSystem.delete(path, true) && fileSystem.exists(path)) {
      throw new IOException("the deletion was refused");
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
