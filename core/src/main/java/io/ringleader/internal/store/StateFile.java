package io.ringleader.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The contents of the state file.
 *
 * @param termCeiling no term above this has been granted, in any election
 */
public record StateFile(String clusterName, String memberName, long termCeiling) {
  private static final int MAGIC = 0x524c4452;
  private static final int FORMAT = 1;
  static final int MAX_BYTES = 1024;

  private static final String CORRUPT =
      "is corrupt. Restore nothing from a backup: check this machine's wall clock, move the directory aside and"
          + " start again, as for a lost disk";

  public byte[] toBytes() {
    ByteBuffer out =
        ByteBuffer.allocate(MAX_BYTES).putInt(MAGIC).putInt(FORMAT).putLong(termCeiling);
    for (String name : List.of(clusterName, memberName)) {
      byte[] bytes = name.getBytes(UTF_8);
      out.put((byte) bytes.length).put(bytes);
    }
    out.putInt(checksum(out.array(), out.position()));
    return Arrays.copyOf(out.array(), out.position());
  }

  /** The exception's message completes a sentence that begins with the file's name. */
  public static StateFile parse(byte[] bytes) throws IOException {
    try {
      ByteBuffer in = ByteBuffer.wrap(bytes);
      if (in.getInt() != MAGIC) {
        throw new IOException(CORRUPT);
      }
      int format = in.getInt();
      if (format > FORMAT) {
        throw new IOException(
            "has the newer format "
                + format
                + ", and this release reads "
                + FORMAT
                + ". Run the release that wrote it");
      }
      long termCeiling = in.getLong();
      StateFile state = new StateFile(name(in), name(in), termCeiling);
      int checksum = checksum(bytes, in.position());
      if (format != FORMAT || in.getInt() != checksum || in.hasRemaining() || termCeiling < 0) {
        throw new IOException(CORRUPT);
      }
      return state;
    } catch (BufferUnderflowException e) {
      throw new IOException(CORRUPT, e);
    }
  }

  private static String name(ByteBuffer in) {
    byte[] bytes = new byte[Byte.toUnsignedInt(in.get())];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
