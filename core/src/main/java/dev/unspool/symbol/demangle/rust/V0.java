package dev.unspool.symbol.demangle.rust;

import dev.unspool.symbol.demangle.text.MangledInput;
import org.jspecify.annotations.Nullable;

/** The paths and types of the v0 mangling, whose order lets them be printed as they are read. */
final class V0 {
  private static final int LETTERS = 26;

  private final MangledInput in;
  private final V0Stream stream;
  private final boolean brief;

  /** How many lifetimes the enclosing {@code for<...>} binders declare. */
  private int boundLifetimes;

  V0(MangledInput in, boolean brief) {
    this.in = in;
    this.stream = new V0Stream(in);
    this.brief = brief;
  }

  String symbol() {
    path(true);
    if (MangledInput.isUpper(in.peek())) {
      skipPath(); // The crate that instantiated it.
    }
    return stream.toString();
  }

  /** In the path of a value, generic arguments follow a {@code ::}. */
  void path(boolean ofValue) {
    if (openPath(ofValue)) {
      stream.print(">");
    }
  }

  /** Prints a path, and tells whether it ends in a list of arguments, which is left open. */
  private boolean openPath(boolean ofValue) {
    stream.budget.enter();
    boolean open = false;
    char tag = in.next();
    switch (tag) {
      case 'C' -> {
        stream.tagged('s');
        stream.print(stream.identifier());
      }
      case 'N' -> nested(ofValue);
      case 'M', 'X', 'Y' -> implementation(tag);
      case 'I' -> {
        path(ofValue);
        open = !brief;
        stream.muted += brief ? 1 : 0;
        stream.print(ofValue ? "::<" : "<");
        for (int i = 0; stream.hasItem(i, ", "); i++) {
          genericArgument();
        }
        stream.muted -= brief ? 1 : 0;
      }
      case 'B' -> {
        int next = stream.follow();
        open = stream.muted == 0 && openPath(ofValue);
        in.seek(next);
      }
      default -> throw in.malformed();
    }
    stream.budget.leave();
    return open;
  }

  private void skipPath() {
    stream.muted++;
    path(false);
    stream.muted--;
  }

  private void nested(boolean ofValue) {
    char namespace = in.next();
    path(ofValue);
    long disambiguator = stream.tagged('s');
    String name = stream.identifier();
    if (MangledInput.isUpper(namespace)) {
      stream.print("::{");
      stream.print(namespace == 'C' ? "closure" : namespace == 'S' ? "shim" : "" + namespace);
      stream.print(name.isEmpty() ? "#" : ":" + name + "#");
      stream.print(Long.toUnsignedString(disambiguator) + "}");
    } else if (!MangledInput.isLower(namespace)) {
      throw in.malformed();
    } else if (!name.isEmpty()) {
      stream.print("::");
      stream.print(name);
    }
  }

  /** {@code <Type>} for an M, else {@code <Type as Trait>}. */
  private void implementation(char tag) {
    if (tag != 'Y') {
      stream.tagged('s');
      skipPath(); // Where the impl is.
    }
    if (brief && startsNamedType()) {
      type();
      if (tag != 'M') {
        skipPath();
      }
      return;
    }
    stream.print("<");
    type();
    if (tag != 'M') {
      stream.print(" as ");
      path(false);
    }
    stream.print(">");
  }

  private boolean startsNamedType() {
    int start = in.position();
    if (in.take('B')) {
      stream.follow();
    }
    boolean named = in.peek() == 'N' || in.peek() == 'I';
    in.seek(start);
    return named;
  }

  private void genericArgument() {
    if (in.take('L')) {
      lifetime(stream.base62());
    } else if (in.take('K')) {
      constants().argument();
    } else {
      type();
    }
  }

  private V0Constants constants() {
    return new V0Constants(this, in, stream);
  }

  private void type() {
    stream.budget.enter();
    char tag = in.next();
    switch (tag) {
      case 'R', 'Q' -> reference(tag == 'Q');
      case 'P', 'O' -> {
        stream.print(tag == 'P' ? "*const " : "*mut ");
        type();
      }
      case 'A', 'S' -> {
        stream.print("[");
        type();
        if (tag == 'A') {
          stream.print("; ");
          constants().value();
        }
        stream.print("]");
      }
      case 'T' -> {
        stream.print("(");
        stream.print(types() == 1 ? ",)" : ")");
      }
      case 'F' -> function();
      case 'D' -> traitObject();
      case 'W' -> {
        type();
        stream.print(" is ");
        constants().pattern();
      }
      case 'B' -> {
        int next = stream.follow();
        if (stream.muted == 0) {
          type();
        }
        in.seek(next);
      }
      default -> {
        String basic = basicType(tag);
        if (basic == null) {
          in.seek(in.position() - 1);
          path(false);
        } else {
          stream.print(basic);
        }
      }
    }
    stream.budget.leave();
  }

  private int types() {
    int count = 0;
    for (; stream.hasItem(count, ", "); count++) {
      type();
    }
    return count;
  }

  private static @Nullable String basicType(char tag) {
    return switch (tag) {
      case 'a' -> "i8";
      case 'b' -> "bool";
      case 'c' -> "char";
      case 'd' -> "f64";
      case 'e' -> "str";
      case 'f' -> "f32";
      case 'h' -> "u8";
      case 'i' -> "isize";
      case 'j' -> "usize";
      case 'l' -> "i32";
      case 'm' -> "u32";
      case 'n' -> "i128";
      case 'o' -> "u128";
      case 'p' -> "_";
      case 's' -> "i16";
      case 't' -> "u16";
      case 'u' -> "()";
      case 'v' -> "...";
      case 'x' -> "i64";
      case 'y' -> "u64";
      case 'z' -> "!";
      default -> null;
    };
  }

  private void reference(boolean mutable) {
    stream.print("&");
    long lifetime = in.take('L') ? stream.base62() : 0;
    if (lifetime != 0) {
      lifetime(lifetime);
      stream.print(" ");
    }
    stream.print(mutable ? "mut " : "");
    type();
  }

  private void function() {
    int outer = bind();
    stream.print(in.take('U') ? "unsafe " : "");
    if (in.take('K')) {
      String abi = in.take('C') ? "C" : stream.identifier().replace('_', '-');
      stream.print("extern \"" + abi + "\" ");
    }
    stream.print("fn(");
    types();
    stream.print(")");
    if (!in.take('u')) {
      stream.print(" -> ");
      type();
    }
    boundLifetimes = outer;
  }

  private void traitObject() {
    stream.print("dyn ");
    int outer = bind();
    for (int i = 0; stream.hasItem(i, " + "); i++) {
      boolean open = openPath(false);
      stream.muted += brief ? 1 : 0;
      while (in.take('p')) {
        stream.print((open ? ", " : "<") + stream.identifier() + " = ");
        genericArgument();
        open = true;
      }
      stream.print(open ? ">" : "");
      stream.muted -= brief ? 1 : 0;
    }
    boundLifetimes = outer;
    in.expect('L');
    long lifetime = stream.base62();
    if (lifetime != 0) {
      stream.print(" + ");
      lifetime(lifetime);
    }
  }

  /** Declares the lifetimes of a binder, if one comes next. Gives the count from before it. */
  private int bind() {
    int outer = boundLifetimes;
    long count = stream.tagged('G');
    for (long i = 0; i != count; i++) {
      stream.print(i == 0 ? "for<" : ", ");
      boundLifetimes++;
      lifetime(1);
    }
    stream.print(count == 0 ? "" : "> ");
    return outer;
  }

  /** Index 0 is an erased lifetime, and 1 is the one bound last. */
  private void lifetime(long index) {
    if (index < 0 || index > boundLifetimes) {
      throw in.malformed();
    }
    long depth = boundLifetimes - index;
    stream.print(index == 0 ? "'_" : depth < LETTERS ? "'" + (char) ('a' + depth) : "'_" + depth);
  }
}
