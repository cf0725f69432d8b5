package dev.unspool.profile;

import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.stack.Definition;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.symbol.demangle.rust.Rust;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function as one level of a frame shows it. Two of these are the same function if
 *
 * <ul>
 *   <li>their binaries have one short name, as the builds of a fleet's program do,
 *   <li>their names and parameters are equal, so overloads and template instances are apart, while
 *       a function's inlined copies, the variants of a constructor and repeated compilations of a
 *       generated method are not, and
 *   <li>they have one {@link Definition}, so static functions of different files are apart.
 * </ul>
 *
 * What only one of them knows does not count. None of this needs an address, so it holds for frames
 * that came with their names too.
 */
final class FunctionCopy {
  static final int NO_FRAME = -1;

  final int frame;

  /** 0 for the physical function. */
  final int depth;

  final Binary binary;
  final String scope;
  final String plainName;
  SourceFrame level;

  // Namesakes sets these.
  int function;
  String name;
  String place = "";

  private final Names names;
  private @Nullable String signature;
  private boolean isDescribed;

  FunctionCopy(Names names, int frame, int depth, SourceFrame level, String scope) {
    this.names = names;
    this.frame = frame;
    this.depth = depth;
    this.level = level;
    this.scope = scope;
    binary = frame == NO_FRAME ? names.frames().unknownBinary() : names.frames().binary(frame);
    plainName =
        isNamed() || depth > 0
            ? names.demangle(symbol())
            : nameAfter(binary, level.functionStart());
    name = plainName;
  }

  /** As in {@code [libz.so.1+0x3a40]}, or {@code [libz.so.1]} where no start is known. */
  private static String nameAfter(Binary binary, long start) {
    boolean isGenerated = binary.kind() == Binary.Kind.JIT || binary.kind() == Binary.Kind.JIT_LOAD;
    String file = isGenerated ? "JIT" : binary.shortName();
    String bare =
        file.startsWith("[") && file.endsWith("]") ? file.substring(1, file.length() - 1) : file;
    return "[" + bare + (start == 0 ? "" : "+0x" + Long.toHexString(start)) + "]";
  }

  boolean isNamed() {
    return !symbol().equals(Location.UNKNOWN);
  }

  /** GCC gives no linkage name to the inlined copies of a static function. */
  boolean isMangled() {
    return isNamed() && !symbol().equals(plainName);
  }

  String signature() {
    if (signature == null) {
      signature = isMangled() ? Demangler.demangle(symbol(), Demangler.Form.SIGNATURE) : plainName;
    }
    return signature;
  }

  String shortName() {
    if (isMangled()) {
      return Demangler.demangle(symbol(), Demangler.Form.SHORT);
    }
    // Where there is no linkage name, DWARF has an identifier followed by its template arguments.
    int arguments = plainName.indexOf('<');
    boolean isTemplate = depth > 0 && arguments > 0 && !plainName.startsWith("operator");
    return isTemplate && plainName.endsWith(">") ? plainName.substring(0, arguments) : plainName;
  }

  boolean isOfSameBuild(FunctionCopy other) {
    return binary.equals(other.binary)
        || (binary.buildId() != null
            && buildOf(binary).equals(buildOf(other.binary))
            && binary.identity().fingerprint() == other.binary.identity().fingerprint());
  }

  static String buildOf(Binary binary) {
    BuildId id = binary.buildId();
    return id == null ? "" : id.hex();
  }

  /** For a namesake of the same build. */
  boolean isSame(FunctionCopy other) {
    boolean areMangled = isMangled() && other.isMangled();
    if (areMangled && !signature().equals(other.signature())) {
      return false;
    }
    Definition mine = definition();
    Definition theirs = other.definition();
    if (mine == null || theirs == null) {
      return true;
    } else if (mine.isExternal() || theirs.isExternal()) {
      // The cold part of an external function has a local symbol.
      return areMangled || mine.isExternal() == theirs.isExternal();
    } else if (mine.start() == 0 && theirs.start() == 0) {
      return level.functionLine() == other.level.functionLine() && path().equals(other.path());
    }
    boolean haveStarts =
        mine.start() != 0 && theirs.start() != 0 && symbol().equals(other.symbol());
    return haveStarts ? mine.start() == theirs.start() : mayShareFile(other);
  }

  /** For a namesake of another build, in which lines, folders and Rust's hashes may differ. */
  boolean mayBeSame(FunctionCopy other) {
    boolean haveParameters = isMangled() && other.isMangled() && !Rust.owns(symbol());
    return (!haveParameters || signature().equals(other.signature())) && mayShareFile(other);
  }

  boolean isUnchanged(FunctionCopy other) {
    return symbol().equals(other.symbol()) && level.functionLine() == other.level.functionLine();
  }

  /** As in {@code " (parse.c)"}; empty unless the function is local to a known file. */
  String inFile() {
    return path().isEmpty() ? "" : " (" + Text.baseName(path()) + ")";
  }

  /** Without the detours by which different units reach one header. */
  String path() {
    Definition definition = definition();
    List<String> parts = new ArrayList<>();
    for (String part : (definition == null ? "" : definition.file()).split("/", -1)) {
      if (part.equals("..") && parts.size() > 1) {
        parts.removeLast();
      } else if (!part.equals(".")) {
        parts.add(part);
      }
    }
    return String.join("/", parts);
  }

  private boolean mayShareFile(FunctionCopy other) {
    return inFile().isEmpty() || other.inFile().isEmpty() || inFile().equals(other.inFile());
  }

  /** As the binary spells it. */
  String symbol() {
    return Objects.requireNonNullElse(level.function(), Location.UNKNOWN);
  }

  /** Debug information is read for a local symbol only when it has a namesake. */
  private @Nullable Definition definition() {
    if (!isDescribed && level.functionStart() != 0 && depth == 0) {
      level = names.describedHost(frame);
    }
    isDescribed = true;
    return level.definition();
  }
}
