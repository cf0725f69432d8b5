package dev.unspool.fdo.bolt;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Failure;
import dev.unspool.elf.Section;
import dev.unspool.elf.SymbolTable;
import dev.unspool.fdo.program.FunctionBlocks;
import dev.unspool.fdo.program.Program;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What BOLT calls a function. A local one is {@code name/N}, the Nth of its name by address, and
 * also {@code name/FILE/N}, the Nth of its name and source file.
 */
final class BoltNames {
  private record Local(String name, String file, long address, boolean isFunction) {}

  private final LongObjectHashMap<String> names = new LongObjectHashMap<>();

  /** In a program that {@code isRewritten}, addresses no longer have the original's order. */
  BoltNames(Program program, boolean isRewritten) {
    Section section = program.file().section(".symtab");
    if (section == null) {
      throw new Failure(
          program.name
              + " is stripped, and BOLT needs its symbols; name the binary as it was linked");
    }
    SymbolTable table = new SymbolTable(program.file(), section);
    List<Local> locals = new ArrayList<>();
    Map<String, Integer> namesakes = new HashMap<>();
    String file = "";
    for (int symbol = 0; symbol < table.count(); symbol++) {
      file = table.type(symbol) == SymbolTable.FILE ? table.name(symbol) : file;
      if (table.section(symbol) == null || table.initial(symbol) == 0) {
        continue;
      }
      boolean isFunction = table.type(symbol) == SymbolTable.FUNC;
      if (table.binding(symbol) == SymbolTable.LOCAL) {
        locals.add(new Local(table.name(symbol), file, table.address(symbol), isFunction));
        namesakes.merge(table.name(symbol), 1, Integer::sum);
      } else if (isFunction && !names.containsKey(table.address(symbol))) {
        names.put(table.address(symbol), table.name(symbol));
      }
    }
    if (!isRewritten) { // else the table's order stands in, which is that of linking
      locals.sort((one, other) -> Long.compareUnsigned(one.address, other.address));
    }
    Map<String, Integer> uses = new HashMap<>();
    for (Local local : locals) {
      boolean needsFile =
          isRewritten && namesakes.getOrDefault(local.name, 0) > 1 && !local.file.isEmpty();
      String name = needsFile ? local.name + "/" + local.file : local.name;
      int use = uses.merge(name, 1, Integer::sum);
      if (local.isFunction && !names.containsKey(local.address)) {
        names.put(local.address, name + "/" + use);
      }
    }
  }

  String of(FunctionBlocks function) {
    String stub =
        function.name.startsWith(".plt") ? "__BOLT_PSEUDO_" + function.name : function.name;
    String name = names.getOrDefault(function.start, stub.replace("@plt", "@PLT"));
    return name.replace("\\", "\\\\").replace(" ", "\\ ").replace('\n', '?');
  }
}
