<!-- Nextflow's own jars from Maven Central, for test machines that have no `nextflow` on the PATH. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>chromlineage</groupId>
  <artifactId>nextflow-runtime</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <!-- The Groovy of Nextflow 25.04 cannot read the class files of Java 25. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.groovy</groupId>
        <artifactId>groovy-bom</artifactId>
        <version>4.0.33</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>
  <dependencies>
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nextflow</artifactId>
      <version>25.04.0</version>
      <exclusions>
        <!-- Published elsewhere, and used only by the Tower plugin. -->
        <exclusion>
          <groupId>io.seqera</groupId>
          <artifactId>lib-trace</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- No one patch release had all four parts. `nextflow lint` needs nf-lang to match the one above. -->
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nf-commons</artifactId>
      <version>25.04.4</version>
    </dependency>
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nf-httpfs</artifactId>
      <version>25.04.4</version>
    </dependency>
  </dependencies>
</project>
