package io.ringleader.benchmarks.paper;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.csv.CSVFormat;

/** The columns of a CSV file whose rows are of type {@code R}. */
final class Table<R> {
  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();

  private final Map<String, Function<R, Object>> columns = new LinkedHashMap<>();

  Table<R> column(String header, Function<R, Object> value) {
    columns.put(header, value);
    return this;
  }

  void write(List<R> rows, Path file) throws IOException {
    try (Writer csv = Files.newBufferedWriter(file)) {
      FORMAT.printRecord(csv, columns.keySet().toArray());
      for (R row : rows) {
        FORMAT.printRecord(csv, columns.values().stream().map(value -> value.apply(row)).toArray());
      }
    }
  }
}
