package io.lakegraph.connectors.hadoop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Hadoop's local file system, which without its native library would run {@code chmod} for every
 * file and folder that it creates. It keeps Hadoop's checksum files, which Spark verifies.
 */
public final class ForklessFileSystem extends LocalFileSystem {
  public ForklessFileSystem() {
    super(
        new RawLocalFileSystem() {
          @Override
          public void setPermission(Path path, FsPermission permission) throws IOException {
            if (permission.getStickyBit()) {
              super.setPermission(path, permission);
            } else {
              Files.setPosixFilePermissions(
                  pathToFile(path).toPath(),
                  PosixFilePermissions.fromString(permission.toString()));
            }
          }
        });
  }
}
