package io.lakegraph;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(file -> !file.contains("test-classes/") && !file.contains("-test/"))
          .importPackages("io.lakegraph");

  @Test
  void packagesDependOnEachOtherOneWay() {
    slices().matching("io.lakegraph.(*)..").should().beFreeOfCycles().check(PRODUCT);
    slices().matching("io.lakegraph.connectors.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void dataIsUnderEverything() {
    noClasses()
        .that()
        .resideInAPackage("io.lakegraph.data")
        .should()
        .dependOnClassesThat(
            resideInAPackage("io.lakegraph..")
                .and(resideOutsideOfPackages("io.lakegraph.data", "io.lakegraph.error")))
        .check(PRODUCT);
  }

  @Test
  void connectorsKnowNothingOfQueriesOrGraphs() {
    noClasses()
        .that()
        .resideInAPackage("io.lakegraph.connectors..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.lakegraph.sql..",
            "io.lakegraph.plan..",
            "io.lakegraph.exec",
            "io.lakegraph.graph..",
            "io.lakegraph.session..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheStoreTouchesRocksDb() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.lakegraph.store..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.rocksdb..")
        .check(PRODUCT);
  }
}
