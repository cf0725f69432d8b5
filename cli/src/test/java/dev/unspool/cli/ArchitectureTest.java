package dev.unspool.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. */
class ArchitectureTest {
  private static final List<String> TOP_TO_BOTTOM =
      List.of(
          "cli",
          "view",
          "fdo",
          "input",
          "exchange",
          "merge",
          "trim",
          "stat",
          "record",
          "probe",
          "archive",
          "analysis",
          "pipeline",
          "profile",
          "runtime",
          "symbol",
          "unwind",
          "process",
          "perfdata",
          "finder",
          "dwarf",
          "golang",
          "elf",
          "linux",
          "isa",
          "stack",
          "base");

  private static final Pattern ARCHITECTURE =
      Pattern.compile("(?i:x86|i386|amd64|aarch64)|Arm(?![a-z])|(?<![A-Z])ARM(?![A-Z])");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/testing/"))
          .importPackages("dev.unspool");

  private static void forbid(String room, List<String> others) {
    noClasses()
        .that()
        .resideInAPackage("dev.unspool." + room + "..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            others.stream().map(name -> "dev.unspool." + name + "..").toArray(String[]::new))
        .check(PRODUCT);
  }

  @Test
  void aPackageUsesOnlyThoseBelowIt() {
    assertThat(
            PRODUCT.stream()
                .map(type -> type.getPackageName())
                .filter(name -> !name.equals("dev.unspool"))
                .map(name -> name.split("\\.", -1)[2])
                .distinct())
        .containsExactlyInAnyOrderElementsOf(TOP_TO_BOTTOM);
    for (int i = 1; i < TOP_TO_BOTTOM.size(); i++) {
      forbid(TOP_TO_BOTTOM.get(i), TOP_TO_BOTTOM.subList(0, i));
    }
  }

  @Test
  void theExportedPackageIsAFrontThatNothingBelowUses() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.unspool", "dev.unspool.cli..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.unspool")
        .check(PRODUCT);
  }

  @Test
  void packagesKeepToTheirOwnKnowledge() {
    forbid("view", List.of("exchange"));
    forbid("runtime", List.of("perfdata", "symbol"));
    forbid("unwind", List.of("perfdata"));
    forbid("symbol", List.of("perfdata", "process"));
    forbid("process", List.of("perfdata", "dwarf"));
    forbid("perfdata", List.of("elf", "dwarf"));
    forbid("record", List.of("symbol"));
    forbid("profile", List.of("perfdata", "unwind"));
    forbid("merge", List.of("perfdata", "pipeline"));
    forbid("exchange", List.of("perfdata", "pipeline"));
  }

  @Test
  void onlyIsaNamesAnArchitecture() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.unspool.isa..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.unspool.isa.*..", "com.github.icedland..")
        .check(PRODUCT);
    assertThat(
            PRODUCT.stream()
                .filter(type -> !type.getPackageName().startsWith("dev.unspool.isa"))
                .flatMap(
                    type ->
                        Stream.concat(
                            Stream.of(type.getName()),
                            type.getMembers().stream().map(JavaMember::getFullName))))
        .noneMatch(name -> ARCHITECTURE.matcher(name).find());
  }

  @Test
  void onlyTheBrowserLoadsTheTerminalLibrary() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.unspool.view.browser")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.jline..")
        .check(PRODUCT);
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            PRODUCT.stream()
                .filter(
                    type -> type.isTopLevelClass() && !type.getPackageName().equals("dev.unspool"))
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.endsWith("-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void noConstructorOfTheModelOrItsViewsTakesARowOfBooleans() {
    assertThat(
            PRODUCT.stream()
                .filter(
                    type ->
                        type.getPackageName()
                            .matches(
                                "dev\\.unspool(\\.(view|input|exchange|merge|analysis|profile)(\\..*)?)?"))
                .flatMap(type -> type.getConstructors().stream())
                .map(JavaMember::getFullName))
        .noneMatch(name -> name.contains("boolean, boolean"));
  }
}
