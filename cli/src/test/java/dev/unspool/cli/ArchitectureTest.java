package dev.unspool.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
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
          "record",
          "archive",
          "profile",
          "pipeline",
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
    forbid("unwind", List.of("perfdata"));
    forbid("symbol", List.of("perfdata", "process"));
    forbid("process", List.of("perfdata", "dwarf"));
    forbid("perfdata", List.of("elf", "dwarf"));
    forbid("record", List.of("symbol"));
  }
}
