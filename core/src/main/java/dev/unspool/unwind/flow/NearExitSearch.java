package dev.unspool.unwind.flow;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Instruction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes no assumption: it goes only as far as a return or a call, and past a switch only into a
 * case that its table names. A table that is meant for exceptions is right at every call, and at a
 * computed jump that follows the prologue, so the row there serves as an exit too.
 */
final class NearExitSearch extends ExitSearch {
  private final LongFunction<@Nullable Row> rowsAtCalls;

  NearExitSearch(Analyser analyser, int budget, LongFunction<@Nullable Row> rowsAtCalls) {
    super(analyser, budget);
    this.rowsAtCalls = rowsAtCalls;
  }

  @Override
  boolean comesBack(Instruction call) {
    return false;
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    if (path.doubts > 0 && !decoder.hasTablesInCode()) {
      return false;
    } else if (instruction.flow() == Instruction.Flow.JUMP
        && !instruction.isConditional()
        && analyser.startsFunction(instruction.target())) {
      addTailCall(path); // or a jump to the function's own cold part
    }
    boolean isInBody =
        instruction.isCall()
            || (instruction.flow() == Instruction.Flow.COMPUTED_JUMP && path.sp().offset() < 0);
    Row there = isInBody ? rowsAtCalls.apply(path.address & ~architecture.modeBit()) : null;
    if (there != null
        && there.cfa().base() == RegisterRule.Base.REGISTER
        && !there.cfa().inMemory()) {
      Value cfa = path.get(there.cfa().register()).plus(there.cfa().offset());
      Row here =
          row(
              number -> saved(path, cfa, there.rule(number), path.get(number)),
              cfa,
              saved(path, cfa, there.returnAddress(), Value.unknown()));
      if (here != null) {
        addReturn(here, Exit.Kind.SURE);
      }
    }
    return true;
  }

  private static Value saved(Path path, Value cfa, @Nullable RegisterRule rule, Value otherwise) {
    return rule != null && rule.isAtCfa() ? path.load(cfa.plus(rule.offset())) : otherwise;
  }
}
