package io.lakegraph.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import io.lakegraph.flow.Job;
import io.lakegraph.store.disk.Folders;
import io.lakegraph.store.disk.Locks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The files of a warehouse: its manifest, its locks and the folders of its graphs. */
final class WarehouseFiles {
  private static final int HASH_DIGITS = 8;
  private static final int FOLDER_NAME_LENGTH = HASH_DIGITS + 1 + 16;
  private static final long NANOS_BETWEEN_TRIES = 2_000_000;
  private static final long COMMIT_WAIT_SECONDS = 30;

  private final Path root;
  private final Path manifest;
  private final Path graphs;

  WarehouseFiles(Path root) {
    this.root = root;
    this.manifest = root.resolve("manifest");
    this.graphs = root.resolve("graphs");
  }

  Path root() {
    return root;
  }

  /** The manifest's bytes; none if nothing was committed yet. */
  byte[] readManifest() {
    try {
      // Graph folders are made after the first manifest, so they are listed before it is read.
      boolean hasGraphs = !Files.exists(manifest) && !graphFolders().isEmpty();
      try {
        byte[] bytes = Files.readAllBytes(manifest);
        if (bytes.length == 0) {
          throw damaged("its manifest is empty");
        }
        return bytes;
      } catch (NoSuchFileException e) {
        if (hasGraphs) {
          throw damaged("it has graph data but no manifest");
        }
        return Manifest.EMPTY.bytes();
      }
    } catch (IOException e) {
      throw LakegraphException.io("read the warehouse " + root, e);
    }
  }

  /** The caller holds the commit lock. */
  Path prepareManifest(byte[] bytes) throws IOException {
    return Folders.writeDurably(root.resolve("manifest.next"), bytes);
  }

  /** The commit point. It is durable once the warehouse's folder is synced. */
  void switchManifest(Path prepared) throws IOException {
    Files.move(prepared, manifest, StandardCopyOption.ATOMIC_MOVE);
  }

  LakegraphException damaged(String detail) {
    return new LakegraphException(
        ErrorCode.WAREHOUSE_CORRUPT,
        "the warehouse " + root + " is damaged: " + detail,
        "Restore it from a copy, or remove the folder and load its graphs again.");
  }

  LakegraphException cannotWrite(IOException cause) {
    return LakegraphException.io("write to the warehouse " + root, cause);
  }

  Path graphFolder(String name) {
    if (!isGraphFolder(name)) {
      throw damaged("its manifest names the folder '" + name + "'");
    }
    return graphs.resolve(name);
  }

  /** A folder that no other graph of this name, past or future, has. */
  Path newGraphFolder(String key) {
    HexFormat hex = HexFormat.of();
    return graphs.resolve(
        hex.toHexDigits((int) nameHash(key))
            + "-"
            + hex.toHexDigits(ThreadLocalRandom.current().nextLong()));
  }

  /** Whatever else is in the folder is not ours. */
  List<Path> graphFolders() {
    List<Path> folders = new ArrayList<>();
    for (Path entry : Folders.list(graphs)) {
      if (isGraphFolder(String.valueOf(entry.getFileName()))) {
        folders.add(entry);
      }
    }
    return folders;
  }

  private static boolean isGraphFolder(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (i == HASH_DIGITS ? name.charAt(i) != '-' : !HexFormat.isHexDigit(name.charAt(i))) {
        return false;
      }
    }
    return name.length() == FOLDER_NAME_LENGTH;
  }

  private static long nameHash(String key) {
    CRC32C checksum = new CRC32C();
    checksum.update(key.getBytes(UTF_8));
    return checksum.getValue();
  }

  /** The lock of the graph that a folder was made for, or null if it is taken. */
  Locks.@Nullable Hold tryLockFolder(Path folder) throws IOException {
    long hash = HexFormat.fromHexDigitsToLong(String.valueOf(folder.getFileName()), 0, HASH_DIGITS);
    return Locks.tryExclusive(root, Locks.ofGraph(hash));
  }

  /**
   * May wait a second, which outlasts a process that is only tidying up; null if that is not
   * enough.
   */
  Locks.@Nullable Hold lockGraph(String key, boolean mayWait, Job job) {
    return lock(Locks.ofGraph(nameHash(key)), mayWait ? 1 : 0, job);
  }

  Locks.Hold lockCommits(Job job) {
    Locks.Hold hold = lock(Locks.COMMIT, COMMIT_WAIT_SECONDS, job);
    if (hold == null) {
      throw new LakegraphException(
          ErrorCode.WAREHOUSE_LOCKED,
          "another process has been committing to "
              + root
              + " for "
              + COMMIT_WAIT_SECONDS
              + " seconds",
          "If that process is suspended, resume or end it.");
    }
    return hold;
  }

  private Locks.@Nullable Hold lock(long position, long seconds, Job job) {
    long start = System.nanoTime();
    try {
      Folders.create(root);
      Locks.Hold hold = Locks.tryExclusive(root, position);
      while (hold == null && System.nanoTime() - start < TimeUnit.SECONDS.toNanos(seconds)) {
        job.checkCancelled();
        LockSupport.parkNanos(NANOS_BETWEEN_TRIES);
        hold = Locks.tryExclusive(root, position);
      }
      return hold;
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }
}
