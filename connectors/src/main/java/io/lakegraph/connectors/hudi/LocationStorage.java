package io.lakegraph.connectors.hudi;

import io.lakegraph.connectors.hadoop.HadoopSettings;
import io.lakegraph.connectors.hadoop.Location;
import io.lakegraph.connectors.hadoop.SeekableInput;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.io.SeekableDataInputStream;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.HoodieStorageUtils;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathFilter;
import org.apache.hudi.storage.StoragePathInfo;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Gives Hudi's library read-only access to a table's files, so that a local table needs no Hadoop.
 * The library asks for Hadoop only to read an archived timeline, and gets it then.
 */
final class LocationStorage extends HoodieStorage {
  private static final int BUFFER_BYTES = 1 << 14;

  /** Reading does not use a table's indexes, and Hudi is slow to parse their definitions. */
  private static final String INDEX_DEFINITIONS = "/.index_defs/";

  private final Location root;
  private final StoragePath basePath;

  LocationStorage(Location root, HadoopSettings settings) {
    super(new LazyConfiguration(settings));
    this.root = root;
    this.basePath = new StoragePath(root.qualified());
  }

  StoragePath basePath() {
    return basePath;
  }

  Location locate(StoragePath path) {
    String relative = path.toUri().getPath().substring(basePath.toUri().getPath().length());
    return root.child(relative.startsWith("/") ? relative.substring(1) : relative);
  }

  /** Describes a file by its path within the table. */
  StoragePathInfo describe(String relativePath, Location.Status status) {
    return describe(new StoragePath(basePath, relativePath), status);
  }

  private static StoragePathInfo describe(StoragePath path, Location.Status status) {
    return new StoragePathInfo(
        path, status.size(), status.isFolder(), (short) 1, 0, status.modifiedMillis());
  }

  @Override
  public boolean exists(StoragePath path) throws IOException {
    return !path.toString().contains(INDEX_DEFINITIONS) && locate(path).status() != null;
  }

  @Override
  public StoragePathInfo getPathInfo(StoragePath path) throws IOException {
    Location.Status status = locate(path).status();
    if (status == null) {
      throw new FileNotFoundException(path.toString());
    }
    return describe(path, status);
  }

  @Override
  public InputStream open(StoragePath path) throws IOException {
    if (path.toString().contains(INDEX_DEFINITIONS)) {
      throw new FileNotFoundException(path.toString());
    }
    return locate(path).stream();
  }

  @Override
  public SeekableDataInputStream openSeekable(StoragePath path, int bufferSize, boolean wrapStream)
      throws IOException {
    long size = getPathInfo(path).getLength();
    SeekableInput input = new SeekableInput(locate(path).open(), 0, size, BUFFER_BYTES);
    return new SeekableDataInputStream(input) {
      @Override
      public long getPos() {
        return input.position();
      }

      @Override
      public void seek(long position) {
        input.seek(position);
      }
    };
  }

  @Override
  public List<StoragePathInfo> listDirectEntries(StoragePath folder) throws IOException {
    List<StoragePathInfo> entries = new ArrayList<>();
    for (Location.Status status : locate(folder).list()) {
      entries.add(describe(new StoragePath(folder, status.location().name()), status));
    }
    return entries;
  }

  @Override
  public List<StoragePathInfo> listDirectEntries(StoragePath folder, StoragePathFilter filter)
      throws IOException {
    List<StoragePathInfo> entries = listDirectEntries(folder);
    entries.removeIf(entry -> !filter.accept(entry.getPath()));
    return entries;
  }

  @Override
  public List<StoragePathInfo> listFiles(StoragePath folder) throws IOException {
    return newInstance(folder, getConf()).listFiles(folder);
  }

  @Override
  public List<StoragePathInfo> globEntries(StoragePath pattern, StoragePathFilter filter)
      throws IOException {
    return newInstance(pattern, getConf()).globEntries(pattern, filter);
  }

  @Override
  public HoodieStorage newInstance(StoragePath path, StorageConfiguration<?> configuration) {
    return HoodieStorageUtils.getStorage(path, configuration);
  }

  @Override
  public Object getFileSystem() {
    return newInstance(basePath, getConf()).getFileSystem();
  }

  @Override
  public HoodieStorage getRawStorage() {
    return this;
  }

  @Override
  public String getScheme() {
    return getUri().getScheme();
  }

  @Override
  public URI getUri() {
    return basePath.toUri();
  }

  @Override
  public int getDefaultBlockSize(StoragePath path) {
    return BUFFER_BYTES;
  }

  @Override
  public int getDefaultBufferSize() {
    return BUFFER_BYTES;
  }

  @Override
  public short getDefaultReplication(StoragePath path) {
    return 1;
  }

  @Override
  public OutputStream create(StoragePath path, boolean overwrite) throws IOException {
    throw readOnly(path);
  }

  @Override
  public OutputStream create(
      StoragePath path,
      boolean overwrite,
      Integer bufferSize,
      Short replication,
      Long sizeThreshold)
      throws IOException {
    throw readOnly(path);
  }

  @Override
  public OutputStream append(StoragePath path) throws IOException {
    throw readOnly(path);
  }

  @Override
  public boolean createDirectory(StoragePath path) throws IOException {
    throw readOnly(path);
  }

  @Override
  public void setModificationTime(StoragePath path, long millis) throws IOException {
    throw readOnly(path);
  }

  @Override
  public boolean rename(StoragePath from, StoragePath to) throws IOException {
    throw readOnly(from);
  }

  @Override
  public boolean deleteDirectory(StoragePath path) throws IOException {
    throw readOnly(path);
  }

  @Override
  public boolean deleteFile(StoragePath path) throws IOException {
    throw readOnly(path);
  }

  @Override
  public void close() {}

  private static IOException readOnly(StoragePath path) {
    return new IOException("a read must not change " + path);
  }

  /** Builds Hadoop's configuration on first use. */
  private static final class LazyConfiguration extends StorageConfiguration<Configuration> {
    private static final long serialVersionUID = 1;

    private final transient HadoopSettings settings;
    private @Nullable HadoopStorageConfiguration loaded;

    LazyConfiguration(HadoopSettings settings) {
      this.settings = settings;
    }

    private synchronized HadoopStorageConfiguration loaded() {
      if (loaded == null) {
        loaded = new HadoopStorageConfiguration(settings.configuration());
      }
      return loaded;
    }

    @Override
    public StorageConfiguration<Configuration> newInstance() {
      return loaded().newInstance();
    }

    @Override
    public Configuration unwrap() {
      return loaded().unwrap();
    }

    @Override
    public Configuration unwrapCopy() {
      return loaded().unwrapCopy();
    }

    @Override
    public void set(String key, String value) {
      loaded().set(key, value);
    }

    @Override
    public Option<String> getString(String key) {
      return loaded().getString(key);
    }

    @Override
    public StorageConfiguration<Configuration> getInline() {
      return loaded().getInline();
    }
  }
}
