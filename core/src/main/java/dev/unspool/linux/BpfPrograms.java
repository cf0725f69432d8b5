package dev.unspool.linux;

import dev.unspool.base.Text;
import dev.unspool.isa.HostArchitecture.SystemCall;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The machine code of the BPF programs that are loaded. Only CAP_SYS_ADMIN may list them. */
public final class BpfPrograms {
  /**
   * One function of a program, named by its own tag and by the program, in the form of kallsyms.
   */
  public record Function(String name, long start, int size) {}

  private static final Libc SYSCALL = new Libc("syscall");
  private static final int NEXT_ID = 11;
  private static final int OPEN_BY_ID = 13;
  private static final int GET_INFO = 15;
  private static final int REQUEST_SIZE = 16;

  // struct bpf_prog_info
  private static final int INFO_SIZE = 192;
  private static final int NAME_AT = 64;
  private static final int NAME_SIZE = 16;
  private static final int STARTS_COUNT_AT = 104;
  private static final int SIZES_COUNT_AT = 108;
  private static final int STARTS_AT = 112;
  private static final int SIZES_AT = 120;
  private static final int TAGS_COUNT_AT = 180;
  private static final int TAGS_AT = 184;

  /** The kernel allows a program no more. */
  private static final int MAX_FUNCTIONS = 258;

  // Our arrays, which follow the structure.
  private static final int STARTS = INFO_SIZE;
  private static final int TAGS = STARTS + 8 * MAX_FUNCTIONS;
  private static final int SIZES = TAGS + 8 * MAX_FUNCTIONS;
  private static final int END = SIZES + 4 * MAX_FUNCTIONS;

  private BpfPrograms() {}

  public static List<Function> list() {
    List<Function> functions = new ArrayList<>();
    Libc.Block info = Libc.Block.of(END);
    for (int id = 0; call(NEXT_ID, id, 0, 0) == 0; ) {
      id = Libc.scratch().bytes().getInt(4);
      int number = call(OPEN_BY_ID, id, 0, 0);
      if (number >= 0) { // or it is gone already
        try (Descriptor program = new Descriptor(number)) {
          addFunctions(program, info, functions);
        }
      }
    }
    return functions;
  }

  private static void addFunctions(Descriptor program, Libc.Block info, List<Function> functions) {
    ByteBuffer bytes = info.bytes().put(0, new byte[END]);
    bytes.putInt(STARTS_COUNT_AT, MAX_FUNCTIONS).putLong(STARTS_AT, info.address() + STARTS);
    bytes.putInt(SIZES_COUNT_AT, MAX_FUNCTIONS).putLong(SIZES_AT, info.address() + SIZES);
    bytes.putInt(TAGS_COUNT_AT, MAX_FUNCTIONS).putLong(TAGS_AT, info.address() + TAGS);
    if (call(GET_INFO, program.number, INFO_SIZE, info.address()) != 0) {
      return;
    }
    String own = Text.terminated(bytes, NAME_AT, NAME_AT + NAME_SIZE);
    for (int i = 0; i < Math.min(bytes.getInt(STARTS_COUNT_AT), MAX_FUNCTIONS); i++) {
      byte[] tag = new byte[8];
      bytes.get(TAGS + 8 * i, tag);
      String name = "bpf_prog_" + HexFormat.of().formatHex(tag) + (own.isEmpty() ? "" : "_" + own);
      long start = bytes.getLong(STARTS + 8 * i);
      int size = bytes.getInt(SIZES + 4 * i);
      if (start != 0 && size != 0) { // or it is interpreted, or its address is hidden
        functions.add(new Function(name, start, size));
      }
    }
  }

  /** Each of the three requests is two ints and a pointer. */
  private static int call(int command, int first, int second, long pointer) {
    Libc.Block request = Libc.scratch();
    request.bytes().putInt(0, first).putInt(4, second).putLong(8, pointer);
    return SYSCALL.call(Host.number(SystemCall.BPF), command, request.address(), REQUEST_SIZE);
  }
}
