package dev.unspool.linux;

/** The kernel's refusal. The numbers are those of x86-64 and aarch64 alike. */
public final class SystemError extends Exception {
  public static final int EPERM = 1;
  public static final int ENOENT = 2;
  public static final int ESRCH = 3;
  public static final int EINTR = 4;
  public static final int ENXIO = 6;
  public static final int ENOEXEC = 8;
  public static final int EAGAIN = 11;
  public static final int EACCES = 13;
  public static final int EBUSY = 16;
  public static final int ENODEV = 19;
  public static final int EINVAL = 22;
  public static final int EMFILE = 24;
  public static final int ENOSPC = 28;
  public static final int ENOSYS = 38;
  public static final int EOVERFLOW = 75;
  public static final int EOPNOTSUPP = 95;

  private static final long serialVersionUID = 1;

  private final int errno;

  public SystemError(int errno) {
    this.errno = errno;
  }

  /** Passes on the result of a call, unless it is the -1 of failure. */
  static int check(int result) throws SystemError {
    if (result == -1) {
      throw new SystemError(Libc.errno());
    }
    return result;
  }

  /** Whether an error number says that a permission is lacking. */
  public static boolean isDenial(int errno) {
    return errno == EACCES || errno == EPERM;
  }

  public int errno() {
    return errno;
  }

  /** As in "Permission denied". */
  @Override
  public String getMessage() {
    return Libc.textAt(new Libc("strerror").call(errno, 0, 0, 0, 0, 0));
  }
}
