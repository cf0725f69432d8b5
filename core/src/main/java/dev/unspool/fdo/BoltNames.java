package dev.unspool.fdo;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Failure;
import dev.unspool.elf.Section;
import dev.unspool.elf.SymbolTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What BOLT calls a function. A local one is {@code name/N}: the Nth of its name, by address. */
final class BoltNames {
  private record Local(String name, long address, boolean isFunction) {}

  private final LongObjectHashMap<String> names = new LongObjectHashMap<>();

  BoltNames(Program program) {
    SymbolTable table = tableOf(program);
    List<Local> locals = new ArrayList<>();
    for (int symbol = 0; symbol < table.count(); symbol++) {
      if (table.section(symbol) == null || table.initial(symbol) == 0) {
        continue;
      }
      boolean isFunction = table.type(symbol) == SymbolTable.FUNC;
      if (table.binding(symbol) == SymbolTable.LOCAL) {
        locals.add(new Local(table.name(symbol), table.address(symbol), isFunction));
      } else if (isFunction && !names.containsKey(table.address(symbol))) {
        names.put(table.address(symbol), table.name(symbol));
      }
    }
    locals.sort((one, other) -> Long.compareUnsigned(one.address, other.address));
    Map<String, Integer> uses = new HashMap<>();
    for (Local local : locals) {
      int use = uses.merge(local.name, 1, Integer::sum);
      if (local.isFunction && !names.containsKey(local.address)) {
        names.put(local.address, local.name + "/" + use);
      }
    }
  }

  private static SymbolTable tableOf(Program program) {
    for (Section section : program.file().sections()) {
      if (section.type() == Section.SYMTAB) {
        return new SymbolTable(program.file(), section);
      }
    }
    throw new Failure(
        program.name
            + " is stripped, and BOLT needs its symbols; name the binary as it was linked");
  }

  String of(FunctionBlocks function) {
    String stub =
        function.name.startsWith(".plt") ? "__BOLT_PSEUDO_" + function.name : function.name;
    String name = names.getOrDefault(function.start, stub.replace("@plt", "@PLT"));
    return name.replace("\\", "\\\\").replace(" ", "\\ ").replace('\n', '?');
  }
}
