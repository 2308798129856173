package io.lakegraph.connectors.file;

import io.lakegraph.connector.ColumnFilter;
import io.lakegraph.connectors.text.SkippedRows;
import io.lakegraph.connectors.text.TextSyntax;
import io.lakegraph.data.Batch;
import io.lakegraph.data.Field;
import io.lakegraph.flow.BatchConsumer;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** How the files of a table hold its rows. */
interface FileFormat {
  /** One file in one scan, as pieces that threads read at once. Pieces are begun in order. */
  interface Pieces {
    int count();

    boolean read(int piece, BatchConsumer out);

    /** Lets go of the file, whether or not every piece was read. */
    default void close() {}
  }

  /** Writes one file to a stream that the caller closes. */
  interface PartWriter {
    void write(Batch batch) throws IOException;

    void finish() throws IOException;
  }

  /** The declared columns or, if there are none, those of the files. */
  List<Field> columns(List<Field> declared, List<DataFile> files);

  double estimatedRows(List<DataFile> files, int columnCount);

  Pieces open(
      DataFile file,
      TextSyntax.Request request,
      List<ColumnFilter> filters,
      int batchRows,
      SkippedRows skipped);

  /** The ending of a part's name. */
  String extension();

  PartWriter writer(List<Field> columns, OutputStream out) throws IOException;
}
