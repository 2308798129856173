package io.lakegraph.algorithm;

import io.lakegraph.udf.VertexProgram;
import org.jspecify.annotations.Nullable;

/** Reads one vertex's messages out of all workers' mail of the round before. For one thread. */
final class Inbox implements VertexProgram.Messages {
  private final VertexProgram.@Nullable Combiner combiner;
  private Mail[] mail = {};
  private Mail.Sort sort = Mail.Sort.LONG;
  private int vertex;
  private int sender;
  private int position = Mail.END;
  private long combined;

  Inbox(VertexProgram.@Nullable Combiner combiner) {
    this.combiner = combiner;
  }

  void startRound(Mail[] sent, Mail.Sort sentSort) {
    mail = sent;
    sort = sentSort;
  }

  void open(int receiver) {
    vertex = receiver;
    position = Mail.END;
    if (combiner == null) {
      sender = -1;
      findNextSender();
      return;
    }
    for (Mail from : mail) {
      if (from.has(receiver)) {
        combined =
            position == Mail.END
                ? from.slot(receiver)
                : Mail.combine(combiner, sort, combined, from.slot(receiver));
        position = 0;
      }
    }
  }

  private void findNextSender() {
    while (position == Mail.END && ++sender < mail.length) {
      position = mail[sender].has(vertex) ? (int) mail[sender].slot(vertex) : Mail.END;
    }
  }

  @Override
  public boolean hasNext() {
    return position != Mail.END;
  }

  private long next(Mail.Sort wanted) {
    if (!hasNext() || wanted != sort) {
      throw new IllegalStateException(
          hasNext()
              ? "a " + sort + " message was read as " + wanted
              : "there is no further message");
    }
    if (combiner != null) {
      position = Mail.END;
      return combined;
    }
    long payload = mail[sender].payload(position);
    position = mail[sender].earlier(position);
    findNextSender();
    return payload;
  }

  @Override
  public long nextLong() {
    return next(Mail.Sort.LONG);
  }

  @Override
  public double nextDouble() {
    return Double.longBitsToDouble(next(Mail.Sort.DOUBLE));
  }

  @Override
  public Object nextObject() {
    int from = sender;
    long payload = next(Mail.Sort.OBJECT);
    return mail[from].object(payload);
  }
}
