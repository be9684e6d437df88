package io.ringleader.internal.fuzz;

import static com.google.common.base.Verify.verify;

import io.ringleader.internal.store.StateFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** A Jazzer target: any bytes are refused, or are a state file with a sound checksum. */
public final class StateFileFuzzer {
  private StateFileFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) {
    StateFile state;
    try {
      state = StateFile.parse(bytes);
    } catch (IOException refused) {
      return;
    }
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, bytes.length - Integer.BYTES);
    verify((int) crc.getValue() == ByteBuffer.wrap(bytes).getInt(bytes.length - Integer.BYTES));
    verify(state.termCeiling() >= 0 && state.termCeiling() == ByteBuffer.wrap(bytes).getLong(8));
  }
}
