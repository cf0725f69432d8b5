package dev.unspool.symbol.demangle.itanium;

import dev.unspool.symbol.demangle.text.MangledInput;

/** Parses the names of what a compiler makes by itself: tables, thunks, guards. */
final class SpecialNameParser {
  private final SymbolParser parser;
  private final MangledInput in;

  SpecialNameParser(SymbolParser parser) {
    this.parser = parser;
    this.in = parser.in;
  }

  Node parse() {
    return in.next() == 'T' ? tableOrThunk() : guardOrAlias();
  }

  private Node tableOrThunk() {
    char code = in.next();
    return switch (code) {
      case 'V' -> new Phrase("vtable for #", parser.types.type());
      case 'T' -> new Phrase("VTT for #", parser.types.type());
      case 'I' -> new Phrase("typeinfo for #", parser.types.type());
      case 'S' -> new Phrase("typeinfo name for #", parser.types.type());
      case 'F' -> new Phrase("typeinfo fn for #", parser.types.type());
      case 'H' -> new Phrase("TLS init function for #", parser.names.name());
      case 'W' -> new Phrase("TLS wrapper function for #", parser.names.name());
      case 'A' -> new Phrase("template parameter object for #", parser.templates.argument());
      case 'h', 'v' -> {
        skipCallOffset(code);
        String layout = code == 'h' ? "non-virtual thunk to #" : "virtual thunk to #";
        yield new Phrase(layout, parser.innerEncoding());
      }
      case 'c' -> {
        skipCallOffset(in.next());
        skipCallOffset(in.next());
        yield new Phrase("covariant return thunk to #", parser.innerEncoding());
      }
      case 'C' -> {
        Node derived = parser.types.type();
        skipOffset();
        yield new Phrase("construction vtable for #-in-#", parser.types.type(), derived);
      }
      default -> throw in.malformed();
    };
  }

  private Node guardOrAlias() {
    return switch (in.next()) {
      case 'V' -> new Phrase("guard variable for #", parser.names.name());
      case 'A' -> new Phrase("hidden alias for #", parser.innerEncoding());
      case 'I' -> new Phrase("initializer for module #", Word.of(parser.names.module("")));
      case 'T' ->
          new Phrase(
              in.next() == 'n' ? "non-transaction clone for #" : "transaction clone for #",
              parser.innerEncoding());
      case 'R' -> {
        Node name = parser.names.name();
        // The discriminator of a local name takes the underscore that ends this number.
        int number = in.atEnd() ? 0 : parser.sequenceNumber();
        yield new Phrase("reference temporary # for #", Word.of("#" + number), name);
      }
      default -> throw in.malformed();
    };
  }

  private void skipCallOffset(char kind) {
    if (kind == 'v') {
      skipOffset();
    } else if (kind != 'h') {
      throw in.malformed();
    }
    skipOffset();
  }

  private void skipOffset() {
    in.take('n');
    in.decimal();
    in.expect('_');
  }
}
