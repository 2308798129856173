<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.lakegraph</groupId>
    <artifactId>lakegraph-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>lakegraph-connectors</artifactId>

  <dependencies>
    <dependency>
      <groupId>io.lakegraph</groupId>
      <artifactId>lakegraph-engine</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.4.0</version>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>${duckdb.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
