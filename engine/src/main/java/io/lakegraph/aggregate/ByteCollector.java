package io.lakegraph.aggregate;

import io.lakegraph.data.Type;
import io.lakegraph.data.Vector;
import io.lakegraph.data.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An aggregate whose state is a growing string of bytes for each group. */
abstract class ByteCollector extends Accumulator {
  private byte[] @Nullable [] buffers = {};
  private int[] lengths = {};
  private long allocated;

  ByteCollector() {
    super(1);
  }

  @Override
  final void resize(int groups) {
    buffers = Arrays.copyOf(buffers, groups);
    lengths = Arrays.copyOf(lengths, groups);
  }

  /** Null for a group with no rows. */
  final byte @Nullable [] buffer(int group) {
    return buffers[group];
  }

  final int length(int group) {
    return lengths[group];
  }

  /** Lengthens the group's bytes and returns the array that now holds them. */
  final byte[] extend(int group, int more) {
    byte[] buffer = buffers[group];
    int needed = VectorBuilder.arrayLength((long) lengths[group] + more);
    if (buffer == null || needed > buffer.length) {
      int before = buffer == null ? 0 : buffer.length;
      int capacity = Math.max(needed, before < 1 << 30 ? 2 * before : before + (before >> 4));
      buffer = buffer == null ? new byte[capacity] : Arrays.copyOf(buffer, capacity);
      buffers[group] = buffer;
      allocated += capacity - before;
    }
    lengths[group] = needed;
    return buffer;
  }

  final void append(int group, byte[] source, int start, int length) {
    int end = lengths[group];
    System.arraycopy(source, start, extend(group, length), end, length);
  }

  final Vector vector(Type type, int from, int count) {
    VectorBuilder values = new VectorBuilder(type, count);
    for (int group = from; group < from + count; group++) {
      byte[] buffer = buffers[group];
      if (buffer == null) {
        values.addNull();
      } else {
        values.addBytes(buffer, 0, lengths[group]);
      }
    }
    return values.build();
  }

  @Override
  public final Vector[] state(int from, int count) {
    return new Vector[] {vector(Type.BINARY, from, count)};
  }

  @Override
  final int bytesPerGroup() {
    return 24;
  }

  @Override
  final long variableBytes() {
    return allocated;
  }
}
