package dev.unspool.isa.x86;

import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.fmt.Formatter;
import com.github.icedland.iced.x86.fmt.FormatterOptions;
import com.github.icedland.iced.x86.fmt.StringOutput;
import com.github.icedland.iced.x86.fmt.gas.GasFormatter;
import com.github.icedland.iced.x86.fmt.intel.IntelFormatter;
import dev.unspool.isa.DisassemblyLine;
import java.util.ArrayList;
import java.util.List;

/** Decodes x86 code in about the style of objdump. No other class loads the iced library. */
final class X86Disassembler {
  private static final int OPERAND_COLUMN = 7;

  private X86Disassembler() {}

  static List<DisassemblyLine> decode(byte[] code, int bits, long address, boolean inIntelSyntax) {
    Formatter formatter = formatter(inIntelSyntax);
    StringOutput text = new StringOutput();
    Decoder decoder = new Decoder(bits, code, address);
    List<DisassemblyLine> instructions = new ArrayList<>();
    for (int offset = 0; offset < code.length; ) {
      var decoded = decoder.decode();
      formatter.format(decoded, text);
      int kind = decoded.getOp0Kind();
      boolean hasTarget = kind == OpKind.NEAR_BRANCH32 || kind == OpKind.NEAR_BRANCH64;
      long target = hasTarget ? decoded.getNearBranchTarget() - address : DisassemblyLine.NO_TARGET;
      instructions.add(new DisassemblyLine(offset, text.toStringAndReset(), target));
      offset += Math.max(1, decoded.getLength());
    }
    return instructions;
  }

  private static Formatter formatter(boolean inIntelSyntax) {
    Formatter formatter = inIntelSyntax ? new IntelFormatter() : new GasFormatter();
    FormatterOptions options = formatter.getOptions();
    options.setFirstOperandCharIndex(OPERAND_COLUMN);
    options.setHexPrefix("0x");
    options.setHexSuffix("");
    options.setUppercaseHex(false);
    options.setBranchLeadingZeros(false);
    options.setShowBranchSize(false);
    options.setRipRelativeAddresses(true);
    return formatter;
  }
}
