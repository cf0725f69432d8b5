import org.jspecify.annotations.NullMarked;

/** The {@code unspool} command. */
@NullMarked
module dev.unspool.cli {
  requires dev.unspool;
}
