package dev.unspool.cli.command;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.options.Version;
import dev.unspool.cli.terminal.Console;
import dev.unspool.record.event.Access;
import dev.unspool.record.stop.PtraceAccess;
import dev.unspool.view.doctor.Diagnosis;
import java.util.List;

final class DoctorCommand implements Command {
  @Override
  public List<Option> options() {
    return List.of();
  }

  @Override
  public String examples() {
    return """
    unspool doctor
    unspool doctor >/dev/null || echo 'this user cannot record here'
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    String stopFault = PtraceAccess.refusal(List.of());
    Access access = Access.ofThisProcess(stopFault.isEmpty() ? null : stopFault);
    console.out().line(Version.line());
    new Diagnosis(access, console.out()).print();
    return access.canRecord() ? 0 : 1;
  }
}
