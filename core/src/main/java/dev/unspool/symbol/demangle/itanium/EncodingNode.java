package dev.unspool.symbol.demangle.itanium;

import org.jspecify.annotations.Nullable;

/** A function with its signature, or an object. */
final class EncodingNode extends Node {
  final Node name;
  final TypeNodes.@Nullable Function signature;

  EncodingNode(Node name, TypeNodes.@Nullable Function signature) {
    this.name = name;
    this.signature = signature;
  }

  /** As the scope of a local name, where a return type would seem to be that name's. */
  EncodingNode withoutReturnType() {
    return signature == null ? this : new EncodingNode(name, signature.withoutReturnType());
  }

  @Override
  @Nullable Tail print(Printer out) {
    if (signature == null || out.isBrief()) {
      out.add(name);
      return null;
    }
    Printer.Scope outer = out.scope;
    ArgumentList arguments = name.templateArguments();
    Printer.Scope own = arguments == null ? outer : new Printer.Scope(arguments, outer);
    out.scope = own;
    Tail returned = signature.printReturnType(out);
    out.scope = outer;
    out.add(name);
    out.scope = own;
    signature.printParameters(out, returned);
    out.scope = outer;
    return null;
  }

  @Override
  boolean isPrimary() {
    return signature == null && name.isPrimary();
  }
}
