package dev.unspool.exchange.pprof;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A profile's bytes with its strings and comments, which all else refers to. */
final class PprofIndex {
  private final ByteBuffer bytes;
  private final List<String> strings = new ArrayList<>();
  private final List<String> comments = new ArrayList<>();
  private final String defaultType;

  PprofIndex(ByteBuffer bytes) {
    this.bytes = bytes;
    LongArrayList commentNumbers = new LongArrayList();
    long defaultNumber = 0;
    for (ProtobufReader in = new ProtobufReader(new Cursor(bytes)); in.next(); ) {
      switch (in.field()) {
        case Schema.STRING -> strings.add(Text.decode(in.bytes().copy(in.bytes().remaining())));
        case Schema.COMMENT -> in.addTo(commentNumbers);
        case Schema.DEFAULT_TYPE -> defaultNumber = in.number();
        default -> {}
      }
    }
    defaultType = string(defaultNumber);
    for (long number : commentNumbers.toArray()) {
      comments.add(string(number));
    }
    if (isOurs()
        && !Schema.READABLE_VERSIONS.contains(
            comments.getFirst().substring(Schema.MARK.length()))) {
      throw new Malformed("it is an " + comments.getFirst() + ", which needs a later unspool");
    }
  }

  /** pprof keeps the comments of what it rewrites, but not their place at the file's start. */
  boolean isOurs() {
    return hasOurMark() && startsWithString();
  }

  boolean hasOurMark() {
    return !comments.isEmpty() && comments.getFirst().startsWith(Schema.MARK);
  }

  private boolean startsWithString() {
    return bytes.get(0) == (Schema.STRING << 3 | ProtobufReader.BYTES);
  }

  boolean isVersion1() {
    return isOurs() && comments.getFirst().equals(Schema.MARK + "1");
  }

  boolean hasBranches() {
    return isOurs() && comments.contains(Schema.WITH_BRANCHES);
  }

  long lostSamples() {
    for (String comment : comments) {
      if (comment.matches(Schema.LOST + "\\d{1,18}")) {
        return Long.parseLong(comment.substring(Schema.LOST.length()));
      }
    }
    return 0;
  }

  String defaultType() {
    return defaultType;
  }

  String string(long number) {
    if (number < 0 || number >= strings.size()) {
      throw new Malformed("it uses string " + number + ", and has " + strings.size());
    }
    return strings.get((int) number);
  }

  void each(int field, Consumer<ProtobufReader> reader) {
    for (ProtobufReader in = new ProtobufReader(new Cursor(bytes)); in.next(); ) {
      if (in.field() == field) {
        reader.accept(in.message());
      }
    }
  }
}
